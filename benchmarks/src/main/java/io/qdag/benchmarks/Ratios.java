package io.qdag.benchmarks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each {@link Comparison} and prints its ratio. */
public final class Ratios {
    private static final OutputFormat PROGRESS =
            OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL);

    private Ratios() {}

    public static void main(String[] arguments) throws ClassNotFoundException, RunnerException {
        var names = new ArrayList<>(List.of(arguments));
        boolean quick = names.remove("--quick");
        Map<String, Class<?>> comparisons = comparisons();
        if (!comparisons.keySet().containsAll(names)) {
            System.err.println("Usage: benchmarks/run [--quick] [" + String.join(" | ", comparisons.keySet()) + "]");
            System.exit(2);
        }
        for (Map.Entry<String, Class<?>> comparison : comparisons.entrySet()) {
            if (names.isEmpty() || names.contains(comparison.getKey())) {
                report(comparison.getKey(), new Runner(options(comparison.getValue(), quick), PROGRESS).run());
            }
        }
    }

    private static Map<String, Class<?>> comparisons() throws ClassNotFoundException {
        var comparisons = new TreeMap<String, Class<?>>();
        for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(PROGRESS, List.of())) {
            Class<?> type = Class.forName(entry.getUserClassQName());
            if (type.isAnnotationPresent(Comparison.class)) {
                comparisons.put(type.getAnnotation(Comparison.class).value(), type);
            }
        }
        return comparisons;
    }

    private static Options options(Class<?> type, boolean quick) {
        long millis = type.getAnnotation(Comparison.class).iterationMillis();
        TimeValue iteration = TimeValue.milliseconds(quick ? millis : 2 * millis);
        return new OptionsBuilder()
                .include("^" + Pattern.quote(type.getName()) + "\\.(ours|peer)$")
                .forks(quick ? 1 : 2)
                .warmupIterations(5)
                .warmupTime(iteration)
                .measurementIterations(quick ? 3 : 5)
                .measurementTime(iteration)
                .jvmArgsPrepend("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
                .shouldFailOnError(true)
                .build();
    }

    private static void report(String name, Collection<RunResult> results) {
        var logRatios = new LinkedHashMap<String, Double>();
        for (RunResult result : results) {
            BenchmarkParams run = result.getParams();
            double score = result.getPrimaryResult().getScore();
            double logCost = Math.log(run.getMode() == Mode.Throughput ? 1 / score : score);
            String parameters = run.getParamsKeys().stream()
                    .map(key -> key + "=" + run.getParam(key))
                    .collect(Collectors.joining(" "));
            logRatios.merge(parameters, run.getBenchmark().endsWith(".peer") ? logCost : -logCost, Double::sum);
        }
        if (logRatios.size() > 1) {
            logRatios.forEach((parameters, log) ->
                    System.out.printf(Locale.ROOT, "  %s %s: %.2f%n", name, parameters, Math.exp(log)));
        }
        double mean = logRatios.values().stream().collect(Collectors.averagingDouble(Double::doubleValue));
        System.out.printf(Locale.ROOT, "ratio %s %.2f%n", name, Math.exp(mean));
    }
}
