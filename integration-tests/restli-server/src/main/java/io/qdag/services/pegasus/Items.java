package io.qdag.services.pegasus;

import com.linkedin.restli.common.HttpStatus;
import com.linkedin.restli.server.BatchResult;
import com.linkedin.restli.server.CollectionResult;
import com.linkedin.restli.server.CollectionResult.PageIncrement;
import com.linkedin.restli.server.NoMetadata;
import com.linkedin.restli.server.PagingContext;
import com.linkedin.restli.server.RestLiServiceException;
import com.linkedin.restli.server.annotations.Action;
import com.linkedin.restli.server.annotations.ActionParam;
import com.linkedin.restli.server.annotations.Finder;
import com.linkedin.restli.server.annotations.PagingContextParam;
import com.linkedin.restli.server.annotations.QueryParam;
import com.linkedin.restli.server.annotations.RestLiCollection;
import com.linkedin.restli.server.resources.CollectionResourceTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A collection with an item for every key, which repeats the key as the server read it. */
@RestLiCollection(name = "items")
public final class Items extends CollectionResourceTemplate<String, Item> {
    private static final long PAST_DOUBLES = 9_007_199_254_740_993L;

    @Override
    public Item get(String key) {
        return switch (key) {
            case "missing" -> throw new RestLiServiceException(HttpStatus.S_404_NOT_FOUND);
            case "broken" ->
                throw new RestLiServiceException(HttpStatus.S_500_INTERNAL_SERVER_ERROR, "The disk is full");
            default -> Item.of(key, PAST_DOUBLES).holding(Item.of("inner", 1));
        };
    }

    @Override
    public BatchResult<String, Item> batchGet(Set<String> keys) {
        var found = new HashMap<String, Item>();
        var errors = new HashMap<String, RestLiServiceException>();
        for (String key : keys) {
            try {
                if (!key.equals("absent")) {
                    found.put(key, get(key));
                }
            } catch (RestLiServiceException failure) {
                errors.put(key, failure);
            }
        }
        return new BatchResult<>(found, errors);
    }

    @Override
    public List<Item> getAll(@PagingContextParam PagingContext page) {
        return numbered(page.getStart(), page.getCount(), 250);
    }

    @Finder("echo")
    public List<Item> echo(
            @PagingContextParam PagingContext page,
            @QueryParam("texts") String[] texts,
            @QueryParam("item") Item item) {
        return Stream.concat(Stream.of(texts).map(text -> Item.of(text, 0)), Stream.of(item))
                .skip(page.getStart())
                .limit(page.getCount())
                .toList();
    }

    /** The numbers below {@code size}, paged in one of the ways that real resources page. */
    @Finder("numbers")
    public CollectionResult<Item, NoMetadata> numbers(
            @PagingContextParam PagingContext page,
            @QueryParam("size") Integer size,
            @QueryParam("style") String style) {
        List<Item> asked = numbered(page.getStart(), page.getCount(), size);
        List<Item> capped = numbered(page.getStart(), Math.min(page.getCount(), 20), size);
        return switch (style) {
            case "total" -> new CollectionResult<>(asked, size);
            case "capped" -> new CollectionResult<>(capped);
            case "cappedWithTotal" -> new CollectionResult<>(capped, size);
            case "unpaged" -> new CollectionResult<>(numbered(0, size, size));
            case "countOnly" -> new CollectionResult<>(numbered(0, page.getCount(), size));
            case "filtered" ->
                new CollectionResult<>(
                        asked.stream()
                                .filter(item -> item.data().getLong("n") % 2 == 0)
                                .toList(),
                        size,
                        null,
                        PageIncrement.FIXED);
            default -> new CollectionResult<>(asked);
        };
    }

    @Action(name = "increment")
    public long increment(@ActionParam("n") long n) {
        return n + 1;
    }

    @Action(name = "nothing")
    public void nothing() {}

    private static List<Item> numbered(int start, int count, int size) {
        return IntStream.range(start, Math.min(start + count, size))
                .mapToObj(n -> Item.of("same", n))
                .toList();
    }
}
