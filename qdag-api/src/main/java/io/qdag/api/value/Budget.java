package io.qdag.api.value;

/**
 * The time and memory that a piece of work may use. Its methods throw to stop the work: let what they throw pass.
 * One thread uses a budget at a time.
 */
public interface Budget {
    /** For work that answers to no run. */
    Budget UNLIMITED = new Budget() {
        @Override
        public void checkpoint() {}

        @Override
        public void charge(long bytes) {}

        @Override
        public int rowLimit() {
            return Integer.MAX_VALUE - 1;
        }
    };

    /** Throws if the work should stop. It reads a clock, so a tight loop calls it every thousand steps or so. */
    void checkpoint();

    /** Accounts for memory before it is taken. A negative amount gives back what is known to be garbage. */
    void charge(long bytes);

    /** The most rows that one table may have. */
    int rowLimit();
}
