package io.qdag.jq.value;

import io.qdag.api.value.Json;
import tools.jackson.databind.JsonNode;

/** Builds a string, and charges for it before it grows. */
public final class TextBuilder {
    private final Meter meter;
    private final StringBuilder text = new StringBuilder();

    public TextBuilder(Meter meter) {
        this.meter = meter;
        meter.chargeText(0);
    }

    public TextBuilder append(String piece) {
        meter.charge(piece.length());
        Meter.requireFits((long) text.length() + piece.length());
        text.append(piece);
        return this;
    }

    public TextBuilder append(char character) {
        meter.charge(1);
        Meter.requireFits(text.length() + 1L);
        text.append(character);
        return this;
    }

    public int length() {
        return text.length();
    }

    public JsonNode build() {
        return Json.text(text.toString());
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
