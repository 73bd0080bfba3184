package io.qdag.dag;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Random programs, with branches, calls, fan-out, failures, retries, fallbacks and sleep, give what a naive recursive
 * interpreter gives, however their runs are cut into snapshots and whatever order their deliveries come in.
 */
class RandomGraphsTest {
    private static final int SEEDS = Integer.getInteger("seeds", 3_000);
    private static final SnapshotCodec<String> CODEC = new SnapshotCodec<>(value -> value, String.class::cast);

    enum Action {
        COMPLETE,
        FOLLOW,
        CALL,
        CALL_EACH,
        FAIL,
        FAIL_TRANSIENTLY,
        REFUSE
    }

    /** All that an attempt does follows from its node, path and number, so both sides can work it out alone. */
    record Spec(long seed, int level, Placement placement, List<String> branches, int failurePercent) {
        Plan plan(String path, int attempt) {
            Random random = new Random(new Random(seed + path.hashCode() * 31L + attempt).nextLong());
            Action action = List.of(Action.COMPLETE, Action.FOLLOW, Action.CALL, Action.CALL_EACH)
                    .get(random.nextInt(4));
            if (random.nextInt(100) < failurePercent) {
                action = List.of(Action.FAIL, Action.FAIL_TRANSIENTLY, Action.FAIL_TRANSIENTLY, Action.REFUSE)
                        .get(random.nextInt(4));
            } else if (action == Action.FOLLOW ? branches.isEmpty() : level == 0) {
                action = Action.COMPLETE;
            }
            return new Plan(
                    action,
                    branches.isEmpty() ? "" : branches.get(random.nextInt(branches.size())),
                    random.nextInt(4),
                    1 + random.nextInt(3),
                    random.nextInt(3) == 0 ? 1 + random.nextInt(2) : 0,
                    random.nextInt(4) == 0,
                    random.nextInt(8) == 0,
                    random.nextInt(8) == 0,
                    random.nextInt(400) < failurePercent);
        }
    }

    record Plan(
            Action action,
            String branch,
            int items,
            int concurrency,
            int sleeps,
            boolean polls,
            boolean notes,
            boolean moves,
            boolean rejectsValue) {}

    static final class Fault extends RuntimeException {
        final Action action;

        Fault(Action action, String path) {
            super(path, null, false, false);
            this.action = action;
        }
    }

    @Test
    void theEvaluatorAgreesWithANaiveInterpreter() {
        Map<String, Integer> seen = new TreeMap<>();
        ManualClock clock = new ManualClock(Instant.EPOCH);
        try (Evaluator evaluator = Evaluator.builder()
                .clock(clock)
                .longestActiveBackoff(Duration.ZERO)
                .build()) {
            for (int seed = 0; seed < SEEDS; seed++) {
                try {
                    new Trial(seed, evaluator, clock, seen).check();
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError("Seed " + seed, e);
                }
            }
        }
        // The generator must keep reaching every kind of case, or agreement would mean little.
        assertThat(seen)
                .containsKeys("Finished", "Failed", "Done", "Waiting", "Retrying", "Following", "Calling")
                .containsKeys("degraded", "noted", "retried call", "early delivery", "paused")
                .allSatisfy((kind, count) -> assertThat(count).as(kind).isGreaterThan(50));
    }

    /** One graph for each level. A graph calls the one below it. */
    private static List<Graph<Spec, Void>> program(Random random) {
        List<Graph<Spec, Void>> graphs = new ArrayList<>();
        int failurePercent = List.of(0, 4, 10, 25).get(random.nextInt(4));
        boolean threads = random.nextInt(3) == 0;
        for (int level = 0, levels = 1 + random.nextInt(3); level < levels; level++) {
            Graph.Builder<Spec, Void> graph = Graph.builder();
            int size = 1 + random.nextInt(levels == 1 ? 25 : 8);
            for (int index = 0; index < size; index++) {
                Placement placement = threads ? List.of(Placement.values()).get(random.nextInt(4)) : Placement.INLINE;
                List<String> branches = earlier(random, index, 2);
                var node = graph.node(
                        "n" + index, new Spec(random.nextLong(), level, placement, branches, failurePercent));
                branches.forEach(node::branch);
                earlier(random, index, 3).forEach(node::dependsOn);
                earlier(random, index, 1).forEach(node::fallback);
                node.retry(
                        new Retry(1 + random.nextInt(3), Duration.ofSeconds(random.nextInt(2)), random.nextBoolean()));
            }
            graphs.add(graph.target("n" + (size - 1))
                    .timeout(Duration.ofDays(1))
                    .deadline(Duration.ofDays(1))
                    .build());
        }
        return graphs;
    }

    private static List<String> earlier(Random random, int index, int most) {
        return IntStream.range(0, index == 0 ? 0 : random.nextInt(most + 1))
                .mapToObj(unused -> "n" + random.nextInt(index))
                .toList();
    }

    private static String mix(Object... parts) {
        return Integer.toHexString(Arrays.deepToString(parts).hashCode());
    }

    private static List<String> items(Plan plan, String own) {
        return IntStream.range(0, plan.items()).mapToObj(item -> mix(own, item)).toList();
    }

    /** A value with the remarks behind it; or every failure that could be the first, as that is a race. */
    record Result(String value, Set<String> remarks, Set<Fault> faults) {
        static Result of(String value, List<Result> parts) {
            Result all = new Result(value, new TreeSet<>(), new HashSet<>());
            for (Result part : parts) {
                all.remarks.addAll(part.remarks);
                all.faults.addAll(part.faults);
            }
            return all;
        }

        static Result failed(Action action, String path) {
            return new Result("", Set.of(), Set.of(new Fault(action, path)));
        }

        static Result remark(String remark) {
            return new Result("", Set.of(remark), Set.of());
        }

        boolean ok() {
            return faults.isEmpty();
        }
    }

    /** The specification: plain recursion, with no sleep, threads or snapshots. */
    static final class Interpreter {
        final List<Graph<Spec, Void>> graphs;
        final Map<String, Result> memo = new HashMap<>();
        final Set<String> attempts = new HashSet<>();
        /** The attempts that must run: all but those that a failure elsewhere may cut short. */
        final Set<String> certain = new HashSet<>();
        /** Whether the result depends on which of several different failures comes first. */
        boolean racy;

        Interpreter(List<Graph<Spec, Void>> graphs) {
            this.graphs = graphs;
        }

        Result node(Graph<Spec, Void> graph, String prefix, String input, String name) {
            String path = prefix + name;
            if (!memo.containsKey(path)) {
                memo.put(path, evaluate(graph, prefix, input, graph.node(name)));
            }
            return memo.get(path);
        }

        private Result evaluate(Graph<Spec, Void> graph, String prefix, String input, Graph.Node<Spec, Void> node) {
            String path = prefix + node.name();
            List<Result> parts = new ArrayList<>();
            ends(node, Graph.Edge.Kind.DEPENDENCY).forEach(name -> parts.add(node(graph, prefix, input, name)));
            if (!parts.stream().allMatch(Result::ok)) {
                return Result.of("", parts);
            }
            List<String> values = parts.stream().map(Result::value).toList();
            for (int attempt = 1; ; attempt++) {
                attempts.add(path + "@" + attempt);
                certain.add(path + "@" + attempt);
                Plan plan = node.data().plan(path, attempt);
                String own = mix(path, attempt, input, values);
                for (int sleep = 0; sleep < plan.sleeps(); sleep++) {
                    own = mix(own, plan.polls() ? "" : "news for " + path + attempt);
                }
                List<Result> notes = plan.notes() ? List.of(Result.remark("note " + path)) : List.of();
                if (plan.action() == Action.FOLLOW) {
                    parts.addAll(notes);
                    return finish(plan, path, node(graph, prefix, input, plan.branch()), parts);
                }
                Result result = finish(plan, path, work(node.data(), plan, path, attempt, own), notes);
                if (result.ok()) {
                    parts.add(result);
                    return Result.of(result.value(), parts);
                }
                List<Action> kinds = result.faults().stream()
                        .map(fault -> fault.action)
                        .distinct()
                        .toList();
                racy |= kinds.size() > 1;
                if (kinds.getFirst() == Action.FAIL_TRANSIENTLY
                        && attempt < node.retry().attempts()) {
                    continue;
                }
                List<String> fallback = ends(node, Graph.Edge.Kind.FALLBACK);
                if (fallback.isEmpty() || kinds.getFirst() == Action.REFUSE) {
                    return result;
                }
                parts.add(Result.remark("fallback " + path));
                return finish(plan, path, node(graph, prefix, input, fallback.getFirst()), parts);
            }
        }

        private Result work(Spec spec, Plan plan, String path, int attempt, String own) {
            if (plan.action() == Action.COMPLETE) {
                return Result.of(own, List.of());
            }
            if (plan.action() != Action.CALL && plan.action() != Action.CALL_EACH) {
                return Result.failed(plan.action(), path);
            }
            boolean each = plan.action() == Action.CALL_EACH;
            Graph<Spec, Void> callee = graphs.get(spec.level() - 1);
            Set<String> before = Set.copyOf(certain);
            List<Result> results = new ArrayList<>();
            for (String input : each ? items(plan, own) : List.of(own)) {
                String prefix = path + (attempt > 1 ? "#" + attempt : "") + (each ? "[" + results.size() + "]/" : "/");
                results.add(node(
                        callee, prefix, mix("input", input), callee.target().name()));
            }
            List<String> values = results.stream().map(Result::value).toList();
            Result result = Result.of(each ? mix(values) : values.getFirst(), results);
            if (!result.ok()) {
                certain.retainAll(before);
            }
            return result;
        }

        private static Result finish(Plan plan, String path, Result result, List<Result> others) {
            if (result.ok() && plan.rejectsValue()) {
                return Result.failed(Action.FAIL, path);
            }
            return Result.of(
                    mix("finish", result.value()),
                    Stream.concat(others.stream(), Stream.of(result)).toList());
        }

        private static List<String> ends(Graph.Node<Spec, Void> node, Graph.Edge.Kind kind) {
            return node.edges().stream()
                    .filter(edge -> edge.kind() == kind)
                    .map(Graph.Edge::to)
                    .toList();
        }
    }

    /** Runs one program for real, and plays the outside world. */
    static final class Trial implements Visitor<Spec, String> {
        final Random random;
        final Evaluator evaluator;
        final ManualClock clock;
        final Map<String, Integer> seen;
        final List<Graph<Spec, Void>> graphs;
        final Queue<String> ran = new ConcurrentLinkedQueue<>();
        final Queue<Delivery<String>> submitted = new ConcurrentLinkedQueue<>();
        final List<Delivery<String>> undelivered = new ArrayList<>();
        final List<Delivery<String>> delivered = new ArrayList<>();
        volatile Run<Spec, String> live;

        Trial(long seed, Evaluator evaluator, ManualClock clock, Map<String, Integer> seen) {
            random = new Random(new Random(seed).nextLong());
            this.evaluator = evaluator;
            this.clock = clock;
            this.seen = seen;
            graphs = program(random);
        }

        void check() {
            Graph<Spec, Void> graph = graphs.getLast();
            boolean all = random.nextInt(5) == 0;
            String goal = random.nextInt(5) == 0
                    ? "n" + random.nextInt(graph.nodes().size())
                    : graph.target().name();
            Interpreter interpreter = new Interpreter(graphs);
            Map<String, Result> results = new HashMap<>();
            for (String name :
                    all ? graph.nodes().stream().map(Graph.Node::name).toList() : List.of(goal)) {
                results.put(name, interpreter.node(graph, "", "input", name));
            }
            Result expected = Result.of(results.get(goal).value(), List.copyOf(results.values()));

            live = evaluator.start(graph, this, "input").node(goal);
            if (all) {
                live.allNodes();
            }
            Outcome<String> outcome = driveToEnd(graph);

            assertThat(ran).doesNotHaveDuplicates();
            if (interpreter.racy) {
                return;
            }
            saw(outcome.getClass().getSimpleName());
            assertThat(List.copyOf(ran)).isSubsetOf(interpreter.attempts);
            if (!expected.ok()) {
                assertThat(outcome).isInstanceOfSatisfying(Outcome.Failed.class, failed -> {
                    assertThat(failed.cause()).isInstanceOf(Fault.class).hasMessage(failed.path());
                    assertThat(expected.faults()).extracting(Fault::getMessage).contains(failed.path());
                });
                return;
            }
            assertThat(outcome).isInstanceOf(Outcome.Finished.class);
            Outcome.Finished<String> finished = (Outcome.Finished<String>) outcome;
            assertThat(finished.value()).isEqualTo(expected.value());
            if (all) {
                results.forEach((name, result) -> assertThat(finished.values()).containsEntry(name, result.value()));
            }
            assertThat(ran).containsAll(interpreter.certain);
            assertThat(Stream.concat(
                                    finished.fallbacks().stream().map(fallback -> "fallback " + fallback.path()),
                                    finished.notes().stream().map(note -> "note " + note.path()))
                            .toList())
                    .isEqualTo(List.copyOf(expected.remarks()));
            finished.fallbacks().forEach(unused -> saw("degraded"));
            finished.notes().forEach(unused -> saw("noted"));
            ran.stream().filter(attempt -> attempt.contains("#")).forEach(unused -> saw("retried call"));
        }

        private Outcome<String> driveToEnd(Graph<Spec, Void> graph) {
            // A pause repeats the tasks that it cuts short, so it is tried only where none can be: with no threads.
            boolean mayPause = graphs.stream()
                    .flatMap(each -> each.nodes().stream())
                    .allMatch(node -> node.data().placement() == Placement.INLINE);
            while (true) {
                if (mayPause) {
                    live.listener(event -> {
                        if (random.nextInt(20) == 0 && live.pause()) {
                            saw("paused");
                        }
                    });
                }
                Outcome<String> outcome = live.drive();
                if (!(outcome instanceof Outcome.Suspended<String> suspended)) {
                    return outcome;
                }
                Snapshot<String> snapshot = CODEC.decode(CODEC.encode(suspended.snapshot()));
                assertThat(snapshot).isEqualTo(suspended.snapshot());
                snapshot.nodes()
                        .values()
                        .forEach(entry -> saw(entry.state().getClass().getSimpleName()));
                snapshot.deliveries().forEach(unused -> saw("early delivery"));
                clock.advance(Duration.ofMillis(random.nextInt(1_500)));
                live = evaluator.resume(graph, this, snapshot);
                deliverSome();
            }
        }

        private void deliverSome() {
            for (Delivery<String> next = submitted.poll(); next != null; next = submitted.poll()) {
                undelivered.add(next);
            }
            Collections.shuffle(undelivered, random);
            for (int count = random.nextInt(undelivered.size() + 1); count > 0; count--) {
                delivered.add(undelivered.removeLast());
                live.deliver(delivered.getLast());
            }
            for (int repeats = delivered.isEmpty() ? 0 : random.nextInt(3); repeats > 0; repeats--) {
                Delivery<String> old = delivered.get(random.nextInt(delivered.size()));
                live.deliver(new Delivery<>(old.path(), old.attempt(), old.id(), "a repeat, which must be ignored"));
            }
        }

        private void saw(String kind) {
            seen.merge(kind, 1, Integer::sum);
        }

        @Override
        public Step<String> run(Task<Spec, String> task) {
            Plan plan = task.data().plan(task.path(), task.attempt());
            if (plan.notes()) {
                task.note("partial");
            }
            if (plan.moves() && task.mayMove() && usesThreads()) {
                return new Step.MoveToWorker<>();
            }
            ran.add(task.path() + "@" + task.attempt());
            for (int sleep = 0; sleep < plan.sleeps() && !plan.polls(); sleep++) {
                Delivery<String> news = new Delivery<>(
                        task.path(), task.attempt(), "id" + sleep, "news for " + task.path() + task.attempt());
                // Some news comes before the node has even suspended.
                if ((plan.items() + sleep) % 3 != 0 || !live.deliver(news)) {
                    submitted.add(news);
                }
            }
            List<String> values = IntStream.range(0, task.dependencyCount())
                    .mapToObj(task::dependency)
                    .toList();
            return next(task, plan, 0, mix(task.path(), task.attempt(), task.input(), values));
        }

        private boolean usesThreads() {
            return graphs.getFirst().target().data().placement() != Placement.INLINE;
        }

        @Override
        public Step<String> resume(Task<Spec, String> task, String handle, Optional<String> payload) {
            String[] parts = handle.split(":", -1);
            Plan plan = task.data().plan(task.path(), task.attempt());
            return next(task, plan, Integer.parseInt(parts[0]), mix(parts[1], payload.orElse("")));
        }

        private Step<String> next(Task<Spec, String> task, Plan plan, int slept, String own) {
            if (slept < plan.sleeps()) {
                return new Step.Suspend<>((slept + 1) + ":" + own, plan.polls() ? Duration.ofSeconds(1) : null);
            }
            return switch (plan.action()) {
                case COMPLETE -> new Step.Complete<>(own);
                case FOLLOW -> new Step.Follow<>(plan.branch());
                case CALL -> new Step.Call<>("below", own);
                case CALL_EACH -> new Step.CallEach<>("below", items(plan, own), plan.concurrency());
                case FAIL, FAIL_TRANSIENTLY, REFUSE -> throw new Fault(plan.action(), task.path());
            };
        }

        @Override
        public Placement placement(Spec spec) {
            return spec.placement();
        }

        @Override
        public Graph<Spec, ?> callee(Task<Spec, String> caller, String graph) {
            return graphs.get(caller.data().level() - 1);
        }

        @Override
        public String calleeInput(Task<Spec, String> caller, String graph, String input) {
            return mix("input", input);
        }

        @Override
        public String gather(Task<Spec, String> caller, List<String> results) {
            return mix(results);
        }

        @Override
        public String finish(Task<Spec, String> task, String value) {
            if (task.data().plan(task.path(), task.attempt()).rejectsValue()) {
                throw new Fault(Action.FAIL, task.path());
            }
            return mix("finish", value);
        }

        @Override
        public boolean isTransient(Throwable failure) {
            return failure instanceof Fault fault && fault.action == Action.FAIL_TRANSIENTLY;
        }

        @Override
        public boolean mayFallBack(Throwable failure) {
            return failure instanceof Fault fault && fault.action != Action.REFUSE;
        }
    }
}
