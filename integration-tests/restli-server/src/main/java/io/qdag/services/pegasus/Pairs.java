package io.qdag.services.pegasus;

import com.linkedin.restli.common.ComplexResourceKey;
import com.linkedin.restli.server.annotations.RestLiCollection;
import com.linkedin.restli.server.resources.ComplexKeyResourceTemplate;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A collection with complex keys. An item repeats its key, and holds the key's parameters as {@code inner}. */
@RestLiCollection(name = "pairs")
public final class Pairs extends ComplexKeyResourceTemplate<Item, Item, Item> {
    @Override
    public Item get(ComplexResourceKey<Item, Item> key) {
        var item = new Item();
        item.data().putAll(key.getKey().data());
        if (key.getParams() != null && !key.getParams().data().isEmpty()) {
            item.data().put("inner", key.getParams().data());
        }
        return item;
    }

    @Override
    public Map<ComplexResourceKey<Item, Item>, Item> batchGet(Set<ComplexResourceKey<Item, Item>> keys) {
        return keys.stream().collect(Collectors.toMap(key -> key, this::get));
    }
}
