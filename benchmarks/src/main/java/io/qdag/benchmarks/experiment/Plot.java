package io.qdag.benchmarks.experiment;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;

/** Lines against a linear horizontal axis and a logarithmic vertical one, as SVG. */
final class Plot {
    private static final int LEFT = 64;
    private static final int RIGHT = 500;
    private static final int TOP = 20;
    private static final int BOTTOM = 280;
    private static final List<String> COLOURS = List.of("#0072b2", "#d55e00");

    private final String across;
    private final String up;
    private final Map<String, List<Point>> lines = new LinkedHashMap<>();

    private record Point(int x, double y) {}

    Plot(String across, String up) {
        this.across = across;
        this.up = up;
    }

    /** Lines come in pairs of one colour, the first of each dashed. */
    void add(String line, int x, double y) {
        lines.computeIfAbsent(line, _ -> new ArrayList<>()).add(new Point(x, y));
    }

    String toSvg() {
        List<Point> all = lines.values().stream().flatMap(List::stream).toList();
        int widest = all.stream().mapToInt(Point::x).max().orElseThrow();
        var logs = all.stream().mapToDouble(point -> Math.log10(point.y())).summaryStatistics();
        int lowest = (int) Math.floor(logs.getMin());
        int highest = (int) Math.floor(logs.getMax()) + 1;
        ToDoubleFunction<Point> left = point -> LEFT + (RIGHT - LEFT - 10.0) * point.x() / widest;
        ToDoubleFunction<Point> top =
                point -> BOTTOM - (BOTTOM - TOP) * (Math.log10(point.y()) - lowest) / (highest - lowest);

        var svg = new java.util.Formatter(Locale.ROOT);
        svg.format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='330' font-family='sans-serif' font-size='13'>%n");
        svg.format(
                "<title>%s against %s</title>%n<rect width='700' height='330' fill='white'/>%n",
                up, across.toLowerCase(Locale.ROOT));
        svg.format("<text x='%d' y='320' text-anchor='middle'>%s</text>%n", (LEFT + RIGHT) / 2, across);
        svg.format(
                "<text transform='translate(18 %d) rotate(-90)' text-anchor='middle'>%s</text>%n",
                (TOP + BOTTOM) / 2, up);
        for (int power = lowest; power <= highest; power++) {
            for (int digit : power < highest ? List.of(1, 2, 5) : List.of(1)) {
                BigDecimal tick = BigDecimal.valueOf(digit, -power);
                double y = top.applyAsDouble(new Point(0, tick.doubleValue()));
                svg.format(
                        "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%s</text>%n",
                        LEFT, y, RIGHT, LEFT - 6, y + 4, tick.toPlainString());
            }
        }
        all.stream()
                .map(Point::x)
                .distinct()
                .forEach(x -> svg.format(
                        "<text x='%.1f' y='%d' text-anchor='middle'>%d</text>%n",
                        left.applyAsDouble(new Point(x, 1)), BOTTOM + 18, x));
        int index = 0;
        for (Map.Entry<String, List<Point>> line : lines.entrySet()) {
            String colour = COLOURS.get(index / 2 % COLOURS.size());
            String stroke = "fill='none' stroke-width='2' stroke='" + colour + "'"
                    + (index % 2 == 0 ? " stroke-dasharray='6 4'" : "");
            var points = new StringJoiner(" ");
            for (Point point : line.getValue()) {
                svg.format(
                        "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>%n",
                        left.applyAsDouble(point), top.applyAsDouble(point), colour);
                points.add(
                        String.format(Locale.ROOT, "%.1f,%.1f", left.applyAsDouble(point), top.applyAsDouble(point)));
            }
            int y = TOP + 10 + 22 * index++;
            svg.format("<polyline points='%s' %s/>%n", points, stroke);
            svg.format(
                    "<path d='M%d %dh26' %s/><text x='%d' y='%d'>%s</text>%n",
                    RIGHT + 14, y, stroke, RIGHT + 46, y + 4, line.getKey());
        }
        return svg.format("</svg>%n").toString();
    }
}
