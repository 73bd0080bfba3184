package io.qdag.cli;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import java.util.concurrent.TimeUnit;

/** The limits of one evaluation by {@code qdag jq}: a time, and half of the heap. */
final class JqBudget implements Budget {
    static final long MEMORY = Runtime.getRuntime().maxMemory() / 2;

    private final long started = System.nanoTime();
    private final long seconds;
    private long charged;

    JqBudget(long seconds) {
        this.seconds = seconds;
    }

    @Override
    public void checkpoint() {
        if (System.nanoTime() - started > TimeUnit.SECONDS.toNanos(seconds)) {
            throw new QdagException(ErrorCode.TIMEOUT, "The expression did not finish in " + seconds + " s.")
                    .withHint("--timeout allows it longer.");
        }
    }

    @Override
    public void charge(long bytes) {
        if (charged + bytes > MEMORY) {
            throw tooMuch();
        }
        charged += bytes;
    }

    static QdagException tooMuch() {
        return new QdagException(ErrorCode.TOO_MUCH_MEMORY, "The values need more than " + (MEMORY >> 20) + " MB.")
                .withHint("JAVA_OPTS=-Xmx8g, say, allows more.");
    }

    @Override
    public int rowLimit() {
        return UNLIMITED.rowLimit();
    }
}
