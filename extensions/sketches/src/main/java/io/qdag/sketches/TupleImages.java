package io.qdag.sketches;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.apache.datasketches.tuple.DeserializeResult;
import org.apache.datasketches.tuple.TupleSketch;

/** Reads compact Tuple sketches of integers. An image does not say what its values are, but its length does. */
final class TupleImages {
    private static final int VERSION = 3;
    private static final int TYPE_BYTE = 3;
    private static final int COMPACT_TYPE = 1;
    private static final int OLDER_COMPACT_TYPE = 5;

    /** The Java library's, and so Pinot's: 32 bits, and a byte that names one of four ways to merge. */
    private static final int INTEGER_AND_MODE = Integer.BYTES + 1;

    private static final int DOUBLE_AND_MODE = Double.BYTES + 1;
    private static final int MODES = 4;

    private TupleImages() {}

    static TupleSketch<Total> parse(ByteBuffer image) {
        int type = image.get(TYPE_BYTE);
        if (image.get(Images.VERSION_BYTE) != VERSION || (type != COMPACT_TYPE && type != OLDER_COMPACT_TYPE)) {
            throw notIntegers();
        }
        int preamble = image.get(0) * Images.WORD;
        if ((image.get(Images.FLAGS_BYTE) & Images.EMPTY_FLAG) != 0) {
            Images.require(image.limit() == preamble);
            return TupleSketches.empty();
        }
        Images.requireDefaultSeed(image);
        int entries = preamble == Images.WORD ? 1 : image.getInt(Images.WORD);
        int length = image.limit() - preamble;
        Images.require(entries == 0 ? length == 0 : entries > 0 && length % entries == 0);
        int width = entries == 0 ? Long.BYTES : length / entries - Long.BYTES;
        if (width == DOUBLE_AND_MODE) {
            throw notIntegers();
        }
        Images.require(width == Long.BYTES || width == INTEGER_AND_MODE);

        // Wide entries that were cut could pass for narrow ones, but not with every hash and mode in its range.
        long theta = preamble > 2 * Images.WORD ? image.getLong(2 * Images.WORD) : Long.MAX_VALUE;
        for (int at = preamble; at < image.limit(); at += Long.BYTES + width) {
            Images.require(image.getLong(at) > 0 && image.getLong(at) < theta);
            if (width == INTEGER_AND_MODE) {
                Images.require(Byte.toUnsignedInt(image.get(at + Long.BYTES + Integer.BYTES)) < MODES);
            } else if (!Total.fits(image.getLong(at + Long.BYTES))) {
                throw notIntegers();
            }
        }
        return TupleSketch.heapifySketch(MemorySegment.ofBuffer(image), rest -> {
            int at = image.limit() - (int) rest.byteSize();
            return new DeserializeResult<>(
                    new Total(width == Long.BYTES ? image.getLong(at) : image.getInt(at)), width);
        });
    }

    private static Images.Refusal notIntegers() {
        return new Images.Refusal("Only compact Tuple sketches whose values are integers can be read.");
    }
}
