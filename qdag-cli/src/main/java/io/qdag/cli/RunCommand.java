package io.qdag.cli;

import io.qdag.api.RunResult;
import io.qdag.core.Engine;
import io.qdag.core.format.CsvFormat;
import io.qdag.core.format.JsonFormat;
import io.qdag.core.format.TableFormat;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code qdag run}. */
@Command(
        name = "run",
        description = "Runs a graph and prints its result.",
        footer = {"%nExample:", "  qdag run HeadcountGrowth --dir examples --set continentCode=eu"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RunCommand implements Callable<Integer> {
    enum Format {
        TABLE,
        JSON,
        CSV
    }

    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "GRAPH", description = "The graph's name, or its file.")
    private String graph;

    @Mixin
    private RequestOptions request;

    // The launcher sets the property: Java can tell only whether both input and output are terminals.
    @Option(
            names = "--format",
            paramLabel = "table|json|csv",
            order = 20,
            description = "How to print it (default: table on a terminal, else json).")
    private Format format = Boolean.getBoolean("qdag.terminal") ? Format.TABLE : Format.JSON;

    @Mixin
    private ProjectOptions project;

    @Override
    public Integer call() throws IOException {
        try (Engine engine = project.builderFor(graph).build()) {
            RunResult result =
                    engine.execute(request.request(engine.graphs().entry().orElseThrow()));
            CommandLine streams = command.commandLine();
            switch (format) {
                case TABLE -> TableFormat.write(result.value(), streams.getOut());
                case JSON -> JsonFormat.write(result.value(), streams.getOut());
                case CSV -> CsvFormat.write(result.value(), streams.getOut());
            }
            streams.getOut().flush();
            result.degraded()
                    .forEach((node, reason) -> streams.getErr()
                            .println("warning: the result is degraded at node '" + node + "'. "
                                    + TableFormat.printable(reason)));
            return ExitStatus.SUCCESS;
        }
    }
}
