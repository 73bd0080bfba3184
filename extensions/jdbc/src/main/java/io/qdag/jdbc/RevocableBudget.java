package io.qdag.jdbc;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import org.jspecify.annotations.Nullable;

/** A caller's budget, lent to another thread that may outlive the call and must then charge nothing more. */
final class RevocableBudget implements Budget {
    private final Budget lent;
    private final int rowLimit;
    private boolean revoked;
    private @Nullable RuntimeException thrown;

    RevocableBudget(Budget lent) {
        this.lent = lent;
        this.rowLimit = lent.rowLimit();
    }

    synchronized void revoke() {
        revoked = true;
    }

    /** Whether a failure is the budget's way to stop the work, and so no fault of the driver. */
    @SuppressWarnings("ReferenceEquality")
    synchronized boolean threw(RuntimeException failure) {
        return failure == thrown;
    }

    @Override
    public void checkpoint() {
        use(lent::checkpoint);
    }

    @Override
    public void charge(long bytes) {
        use(() -> lent.charge(bytes));
    }

    @Override
    public int rowLimit() {
        return rowLimit;
    }

    private synchronized void use(Runnable use) {
        if (revoked) {
            throw new QdagException(ErrorCode.CANCELLED, "No one waits for the rows any longer.");
        }
        try {
            use.run();
        } catch (RuntimeException stop) {
            thrown = stop;
            throw stop;
        }
    }
}
