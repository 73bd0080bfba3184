package io.qdag.jq;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;

/** A budget whose clock is the number of checkpoints. */
final class FakeBudget implements Budget {
    private final long bytes;
    private long checkpointsLeft;
    long charged;

    FakeBudget(long checkpoints, long bytes) {
        this.checkpointsLeft = checkpoints;
        this.bytes = bytes;
    }

    static FakeBudget ofCheckpoints(long checkpoints) {
        return new FakeBudget(checkpoints, Long.MAX_VALUE);
    }

    static FakeBudget ofMegabytes(long megabytes) {
        return new FakeBudget(Long.MAX_VALUE, megabytes << 20);
    }

    @Override
    public void checkpoint() {
        if (checkpointsLeft-- <= 0) {
            throw new QdagException(ErrorCode.TIMEOUT, "out of time");
        }
    }

    @Override
    public void charge(long more) {
        if (charged + more > bytes) {
            throw new QdagException(ErrorCode.TOO_MUCH_MEMORY, "out of memory");
        }
        charged += more;
    }

    @Override
    public int rowLimit() {
        return UNLIMITED.rowLimit();
    }
}
