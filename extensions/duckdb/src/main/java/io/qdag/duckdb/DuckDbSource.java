package io.qdag.duckdb;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.node.Workload;
import io.qdag.api.source.Reply;
import io.qdag.api.source.SourceCall;
import io.qdag.api.sql.SqlDialect;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.sql.SqlSource;
import io.qdag.api.value.ColumnType;
import io.qdag.api.value.Page;
import io.qdag.api.value.Table;
import io.qdag.duckdb.data.TableData;
import io.qdag.duckdb.database.Database;
import io.qdag.duckdb.standin.BigQueryTranslator;
import io.qdag.duckdb.standin.PinotTranslator;
import io.qdag.duckdb.standin.SketchColumns;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Tables that are loaded on first use, and read-only from then on. */
final class DuckDbSource implements SqlSource {
    private static final Page ALL_ROWS = new Page(0, Integer.MAX_VALUE);

    private final String name;
    private final Map<String, TableData> tables;
    private final Database.Limits limits;
    private @Nullable Future<Database> opening;
    private @Nullable Database opened;
    private boolean closed;

    DuckDbSource(String name, Map<String, TableData> tables, Database.Limits limits) {
        this.name = name;
        this.tables = tables;
        this.limits = limits;
    }

    @Override
    public Set<String> nodeTypes() {
        return Set.of("SQL", "PINOT", "BIGQUERY");
    }

    @Override
    public SqlDialect dialect() {
        return Database.DIALECT;
    }

    @Override
    public Workload workload() {
        return Workload.NATIVE;
    }

    @Override
    public Reply send(SqlQuery query, SourceCall call) throws InterruptedException {
        if (!query.sql().parameters().isEmpty()) {
            throw new QdagException(ErrorCode.INVALID_VALUE, "DuckDB takes values as literals, not as parameters.");
        }
        long began = System.nanoTime();
        Database database = database(call.timeout());
        Duration left = call.timeout().minusNanos(System.nanoTime() - began);
        Page page = Objects.requireNonNullElse(query.page(), ALL_ROWS);
        String sql = switch (query.nodeType()) {
            case "BIGQUERY" -> BigQueryTranslator.translate(query.sql().text(), tables.keySet(), database);
            case "PINOT" -> PinotTranslator.translate(query, database);
            default -> query.sql().text();
        };
        Table rows = database.query(sql, page, left, call.budget());
        Table table = switch (query.nodeType()) {
            case "BIGQUERY" -> SketchColumns.build(sql, rows, ColumnType.BYTES, call.budget());
            case "PINOT" ->
                PinotTranslator.withPinotsNumbers(SketchColumns.build(sql, rows, ColumnType.STRING, call.budget()));
            default -> rows;
        };
        return Reply.complete(table.toJson());
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (opening != null) {
            opening.cancel(true);
        }
        if (opened != null) {
            opened.close();
        }
    }

    private Database database(Duration timeout) throws InterruptedException {
        try {
            return opening().get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        } catch (TimeoutException _) {
            throw new QdagException(ErrorCode.TIMEOUT, "Source '" + name + "' is still loading its tables.")
                    .withTransient(true);
        } catch (CancellationException _) {
            throw closedError();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof OutOfMemoryError) {
                throw new QdagException(
                                ErrorCode.TOO_MUCH_MEMORY,
                                "The process ran out of memory while source '" + name + "' read its files.",
                                failure)
                        .withHint(
                                "Give Java a larger heap. JSON rows under a key such as 'data' are read all at once.");
            }
            throw failure.getCause() instanceof QdagException known
                    ? known
                    : new QdagException(ErrorCode.SOURCE_FAILED, "Source '" + name + "' could not start.", failure)
                            .withDetail(String.valueOf(failure.getCause()));
        }
    }

    /** Loading has its own thread, so that it outlives an impatient first caller. After a failure it starts afresh. */
    private synchronized Future<Database> opening() {
        if (closed) {
            throw closedError();
        }
        if (opening == null || opening.state() == Future.State.FAILED) {
            var task = new FutureTask<>(this::open);
            Thread.ofPlatform().daemon().name("qdag-duckdb-load").start(task);
            opening = task;
        }
        return opening;
    }

    private QdagException closedError() {
        return new QdagException(ErrorCode.SOURCE_UNAVAILABLE, "Source '" + name + "' is closed.");
    }

    private Database open() throws SQLException {
        Database database = Database.open("Source '" + name + "'", limits, connection -> {
            for (var table : tables.entrySet()) {
                table.getValue().load(connection, table.getKey());
            }
        });
        synchronized (this) {
            opened = database;
            if (closed) {
                database.close();
            }
        }
        return database;
    }
}
