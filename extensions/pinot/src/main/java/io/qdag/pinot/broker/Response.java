package io.qdag.pinot.broker;

import io.qdag.api.value.Budget;

/** A broker's answer, whose bytes are charged to a budget until it is closed. */
public final class Response implements AutoCloseable {
    private final String broker;
    private final int status;
    private final byte[] body;
    private final Budget budget;
    private boolean closed;

    Response(String broker, int status, byte[] body, Budget budget) {
        this.broker = broker;
        this.status = status;
        this.body = body;
        this.budget = budget;
    }

    public String broker() {
        return broker;
    }

    public int status() {
        return status;
    }

    public byte[] body() {
        return body;
    }

    /** Throws if the work that asked for this should stop. */
    public void checkpoint() {
        budget.checkpoint();
    }

    @Override
    public void close() {
        budget.charge(closed ? 0 : -body.length);
        closed = true;
    }
}
