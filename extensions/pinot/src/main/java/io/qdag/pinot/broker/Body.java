package io.qdag.pinot.broker;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a reply's bytes within a size, a budget and a deadline. Reading them from a stream would be shorter, but has
 * the client stop and start its socket, and costs a loaded gateway a tenth of its time.
 */
final class Body implements BodySubscriber<byte[]> {
    private final BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
    private final String source;
    private final long mostBytes;
    private final Deadline deadline;
    private final Budget budget;

    private Flow.@Nullable Subscription subscription;
    private @Nullable RuntimeException refusal;
    private long charged;
    private boolean abandoned;

    Body(String source, long mostBytes, Deadline deadline, Budget budget) {
        this.source = source;
        this.mostBytes = mostBytes;
        this.deadline = deadline;
        this.budget = budget;
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return bytes.getBody();
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        synchronized (this) {
            subscription = given;
        }
        bytes.onSubscribe(given);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        try {
            keep(buffers);
        } catch (RuntimeException tooMuch) {
            stop(tooMuch);
        }
    }

    @Override
    public synchronized void onError(Throwable failure) {
        bytes.onError(failure);
    }

    @Override
    public synchronized void onComplete() {
        bytes.onComplete();
    }

    void stopIfLate() {
        if (deadline.hasPassed()) {
            stop(new HttpTimeoutException("The reply stalled."));
        }
    }

    /** Gives back what was charged for a reply that failed. Bytes that still come never touch the budget. */
    synchronized void abandon() {
        abandoned = true;
        budget.charge(-charged);
    }

    /** The client reports every failure as an IOException, which would be taken for the network's. */
    synchronized void throwIfRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }

    private synchronized void keep(List<ByteBuffer> buffers) {
        if (abandoned || refusal != null) {
            return;
        }
        long length = 0;
        for (ByteBuffer buffer : buffers) {
            length += buffer.remaining();
        }
        try {
            if (charged + length > mostBytes) {
                throw new QdagException(
                                ErrorCode.TOO_MUCH_MEMORY,
                                "The reply of source '" + source + "' is larger than " + mostBytes + " bytes.")
                        .withHint("Ask for fewer rows or columns, or raise the source's maxReplySize.");
            }
            budget.charge(length);
        } catch (RuntimeException tooMuch) {
            refusal = tooMuch;
            throw tooMuch;
        }
        charged += length;
        bytes.onNext(buffers);
    }

    /** Until the headers have come there is nothing to stop, and the request's own timeout applies. */
    private void stop(Exception reason) {
        Flow.Subscription reading;
        synchronized (this) {
            reading = subscription;
        }
        if (reading != null) {
            onError(reason);
            reading.cancel();
        }
    }
}
