package io.qdag.analysis.estimate;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.core.yaml.Quantities;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bound on a percentile of latency, such as {@code p99=300ms}. */
public record Objective(String text, double percent, double limitMs) {
    private static final Pattern FORM = Pattern.compile("[pP](\\d{1,2}(?:\\.\\d{1,3})?)\\s*=\\s*(.*)");

    /** How an estimate stands against an objective. */
    public record Verdict(boolean met, String message) {}

    public static Objective parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        Optional<Duration> limit = form.matches() ? Quantities.duration(form.group(2)) : Optional.empty();
        if (limit.isEmpty()) {
            throw new QdagException(ErrorCode.INVALID_INPUT, "'" + text + "' is not an objective.")
                    .withHint("Write a percentile and a time with its unit, such as p99=300ms.");
        }
        return new Objective(
                text, Double.parseDouble(form.group(1)), (double) limit.get().toNanos() / 1e6);
    }

    /** An estimate that rests on guesses meets nothing. */
    public Verdict judge(Estimate estimate) {
        if (estimate.isSaturated()) {
            return new Verdict(false, text + " is missed: a source cannot keep up with this rate.");
        } else if (!estimate.isComplete()) {
            return new Verdict(false, text + " cannot be judged: some nodes have no data.");
        } else if (estimate.latenciesMs().size() * (100 - percent) < 100) {
            return new Verdict(
                    false,
                    text + " cannot be judged from " + estimate.latenciesMs().size() + " simulated runs.");
        }
        double found = estimate.percentileMs(percent);
        return new Verdict(
                found <= limitMs,
                text + (found <= limitMs ? " is met: " : " is missed: ") + EstimateReport.milliseconds(found) + ".");
    }
}
