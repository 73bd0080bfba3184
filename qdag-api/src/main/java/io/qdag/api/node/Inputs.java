package io.qdag.api.node;

import io.qdag.api.value.Budget;
import tools.jackson.databind.JsonNode;

/** What one attempt at a node may see and use. Only the engine implements it. */
public interface Inputs {
    /** The graph's input, checked and with its defaults. */
    JsonNode input();

    /** The node's path in the run, such as {@code perSkill[3]/previous}. */
    String path();

    /** Counted from 1. */
    int attempt();

    Budget budget();
}
