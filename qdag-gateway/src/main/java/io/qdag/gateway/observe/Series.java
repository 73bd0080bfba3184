package io.qdag.gateway.observe;

import io.prometheus.metrics.core.datapoints.DataPoint;
import io.prometheus.metrics.core.metrics.StatefulMetric;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** One metric's series. Past a bound, new combinations of labels are counted together, each label being "other". */
final class Series<D extends DataPoint> {
    static final String OTHER = "other";
    static final int MOST = 2000;

    private final Function<String[], D> metric;
    private final Map<List<String>, D> known = new ConcurrentHashMap<>();

    Series(StatefulMetric<D, ?> metric) {
        this.metric = metric::labelValues;
    }

    D of(String... labels) {
        List<String> key = Arrays.asList(labels);
        D point = known.get(key);
        if (point != null) {
            return point;
        }
        List<String> kept = known.size() < MOST ? key : Collections.nCopies(labels.length, OTHER);
        return known.computeIfAbsent(kept, _ -> metric.apply(kept.toArray(String[]::new)));
    }
}
