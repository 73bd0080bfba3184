package io.qdag.cli;

import io.qdag.api.runs.RunQuery;
import io.qdag.api.runs.RunState;
import io.qdag.api.runs.RunStatus;
import io.qdag.api.runs.Runs;
import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import io.qdag.core.format.JsonFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code qdag runs}. */
@Command(
        name = "runs",
        description = "Lists, shows and cancels durable runs.",
        subcommands = {RunsCommand.ListRuns.class, RunsCommand.Show.class, RunsCommand.Cancel.class})
final class RunsCommand {
    enum Format {
        TEXT,
        JSON
    }

    /** What the three share: where the runs are, and how to print. */
    @SuppressWarnings("NullAway.Init") // picocli fills the fields.
    abstract static class Action implements Callable<Integer> {
        @Spec
        private CommandSpec command;

        @Option(names = "--format", paramLabel = "text|json", order = 20, description = "How to print (default: text).")
        Format format = Format.TEXT;

        @Mixin
        private ProjectOptions project;

        abstract int act(Runs runs, PrintWriter out, PrintWriter err) throws IOException;

        @Override
        public Integer call() throws IOException {
            PrintWriter err = command.commandLine().getErr();
            // A run has its own copy of its graphs, so a mistake in the folder's does not matter.
            try (var sleep = new SleepingRun(err);
                    Engine engine = sleep.build(project.builder().withoutGraphs())) {
                return act(engine.runs(), command.commandLine().getOut(), err);
            }
        }
    }

    @Command(name = "list", description = "Lists runs, the newest first.")
    static final class ListRuns extends Action {
        @Option(names = "--graph", paramLabel = "NAME", order = 10, description = "Only this graph's.")
        private @Nullable String graph;

        @Option(
                names = "--status",
                paramLabel = "STATUS",
                order = 11,
                description = "Only those that are running, waiting, succeeded, failed or cancelled.")
        private @Nullable RunStatus status;

        @Option(names = "--before", paramLabel = "ID", order = 12, description = "Only those older than this run.")
        private @Nullable String before;

        @Option(names = "--limit", paramLabel = "N", order = 13, description = "At most so many (default: 50).")
        private int limit = RunQuery.LATEST.limit();

        @Override
        int act(Runs runs, PrintWriter out, PrintWriter err) throws IOException {
            List<RunState> found = runs.list(new RunQuery(graph, status, before, limit));
            if (format == Format.JSON) {
                JsonFormat.write(
                        Json.array()
                                .addAll(found.stream().map(RunState::summary).toList()),
                        out);
            } else if (found.isEmpty()) {
                err.println("There are no such runs.");
            } else {
                RunReport.list(found, out);
            }
            if (found.size() == limit) {
                err.println("There may be more: add --before " + found.getLast().id());
            }
            return ExitStatus.SUCCESS;
        }
    }

    @Command(name = "show", description = "Shows a run's nodes, and its result or error.")
    @SuppressWarnings("NullAway.Init")
    static final class Show extends Action {
        @Parameters(paramLabel = "ID", description = "The run's id.")
        private String id;

        @Option(
                names = "--wait",
                order = 10,
                description = "Wait for its end, and drive it here if nothing else does. Exits 1 unless it succeeds.")
        private boolean waits;

        @Override
        int act(Runs runs, PrintWriter out, PrintWriter err) throws IOException {
            RunState state = runs.get(id);
            var progress = new RunProgress(err);
            while (waits && !state.status().hasEnded()) {
                progress.onWait(state);
                state = runs.await(id, Duration.ofSeconds(1));
            }
            if (format == Format.JSON) {
                JsonFormat.write(RunReport.json(state), out);
            } else {
                RunReport.show(state, out);
            }
            return waits && state.error() != null ? ExitStatus.FAILED : ExitStatus.SUCCESS;
        }
    }

    @Command(name = "cancel", description = "Cancels a run and, as far as possible, its outside jobs.")
    @SuppressWarnings("NullAway.Init")
    static final class Cancel extends Action {
        @Parameters(paramLabel = "ID", description = "The run's id.")
        private String id;

        @Override
        int act(Runs runs, PrintWriter out, PrintWriter err) throws IOException {
            RunState state = runs.cancel(id);
            if (format == Format.JSON) {
                JsonFormat.write(RunReport.json(state), out);
            }
            err.println(
                    switch (state.status()) {
                        case CANCELLED -> "The run is cancelled.";
                        case RUNNING, WAITING ->
                            "The cancellation is stored. It takes effect when a process next has the run.";
                        case SUCCEEDED, FAILED ->
                            "The run had already " + state.status().label() + ".";
                    });
            return state.status() == RunStatus.SUCCEEDED || state.status() == RunStatus.FAILED
                    ? ExitStatus.FAILED
                    : ExitStatus.SUCCESS;
        }
    }
}
