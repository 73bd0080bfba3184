package io.qdag.sketches;

import io.qdag.api.value.Budget;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * A sketch's base64 that also holds the sketch, so that the next function need not read the text. To everything else
 * it is plain text. The sketch must be immutable, since runs and threads share values.
 */
final class SketchText extends StringNode {
    private final transient Object sketch;

    private SketchText(String text, Object sketch) {
        super(text);
        this.sketch = sketch;
    }

    static JsonNode of(Object sketch, byte[] image, Budget budget) {
        budget.charge(image.length);
        return new SketchText(Images.text(image, budget), sketch);
    }

    /** The sketch that a value was made from in this process, if it was. */
    static @Nullable Object behind(JsonNode value) {
        return value instanceof SketchText text ? text.sketch : null;
    }
}
