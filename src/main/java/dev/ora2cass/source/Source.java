package dev.ora2cass.source;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.ora2cass.config.Mistakes;
import dev.ora2cass.config.Name;
import dev.ora2cass.config.Place;
import dev.ora2cass.config.SourceSettings;
import dev.ora2cass.config.Sql;
import dev.ora2cass.model.Failure;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One connection to a source, made again whenever it is lost. */
public final class Source implements Snapshots, AutoCloseable {
  /** Snapshots that only their own connection can read, and so only this JVM. */
  private static final Map<Snapshot, Connection> PRIVATE_SNAPSHOTS = new ConcurrentHashMap<>();

  private static final int ATTEMPTS = 8;

  /** How long each attempt waits for a source that is away. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** Something done on a connection. It is done again from its start if that is lost. */
  public interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  private final SourceSettings settings;
  private final Dialect dialect;
  private final Pool pool;
  private Snapshot taken = Snapshot.NOW;
  private @Nullable Connection holder;

  private Source(SourceSettings settings, int connections) {
    this.settings = settings;
    this.dialect = Dialect.of(settings);
    this.pool = new Pool(settings, dialect, connections);
  }

  /** Connects now, and fails at once if it cannot. */
  public static Source connect(SourceSettings settings) {
    // The second connection is for when the first holds the snapshot.
    Source source = new Source(settings, 2);
    try {
      source.pool.borrow(Duration.ZERO).close();
      return source;
    } catch (SQLException e) {
      source.close();
      String advice = source.dialect.advice(e);
      throw Failure.stopped(
          source.explain(
              "Cannot connect to the source " + settings.address(),
              e,
              advice.isEmpty() ? "Check 'url', 'user' and 'password' under 'source'." : advice));
    }
  }

  /** A source that connects when it is first used, and waits for one that is away. */
  public static Source lazy(SourceSettings settings) {
    return new Source(settings, 1);
  }

  public SourceSettings settings() {
    return settings;
  }

  Dialect dialect() {
    return dialect;
  }

  /** The snapshot is kept alive until {@link #close}. */
  @Override
  public Snapshot snapshot() {
    try {
      if (settings.oneSnapshot()) {
        Connection connection = pool.borrow(PATIENCE);
        holder = connection;
        taken = new Snapshot(dialect.takeSnapshot(connection));
        if (dialect.snapshots() == Dialect.Snapshots.PRIVATE) {
          PRIVATE_SNAPSHOTS.put(taken, connection);
        } else if (dialect.snapshots() == Dialect.Snapshots.NUMBERED) {
          holder = null;
          connection.close();
        }
      }
      return taken;
    } catch (SQLException e) {
      throw failure("Cannot take a snapshot of the source", e);
    }
  }

  /** Gives back the session, unless a snapshot needs it, so that workers may have all there are. */
  public void rest() {
    if (holder == null) {
      pool.discardIdle();
    }
  }

  @Override
  public boolean canStillRead(Snapshot snapshot) {
    try {
      return dialect.snapshots() == Dialect.Snapshots.NUMBERED && at(snapshot, connection -> true);
    } catch (Failure e) {
      return false;
    }
  }

  /** A snapshot in words, for reports. */
  public String describe(Snapshot snapshot) {
    if (snapshot.id() == null) {
      return "each slice at its own moment";
    }
    return dialect.snapshots() == Dialect.Snapshots.NUMBERED
        ? "SCN " + snapshot.id()
        : "one snapshot";
  }

  /** Does work at a snapshot, and again at the same one if the connection is lost. */
  public <T> T at(Snapshot snapshot, Work<T> work) {
    RetryPolicy<T> retry =
        RetryPolicy.<T>builder()
            .handleIf(
                e ->
                    e instanceof SQLException sql
                        && (dialect.isTransient(sql) || dialect.isFetchTooLarge(sql)))
            .withMaxAttempts(ATTEMPTS)
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(10))
            .build();
    try {
      return Failsafe.with(retry).get(() -> attempt(snapshot, work));
    } catch (FailsafeException e) {
      throw e.getCause() instanceof SQLException sql ? failure("Cannot read the source", sql) : e;
    }
  }

  public SourceTable table(Extract extract) {
    SliceReader reader = new SliceReader(this, extract);
    return new SourceTable() {
      @Override
      public <T> T at(Snapshot snapshot, Transaction<T> attempt) {
        return Source.this.at(
            snapshot,
            connection -> attempt.run((slice, rows) -> reader.read(connection, slice, rows)));
      }
    };
  }

  /** The address, user and schema, which together decide what a query's names mean. */
  public String identity() {
    return at(
        Snapshot.NOW,
        connection ->
            String.join(
                " ",
                settings.address().split("[?;]", 2)[0],
                Objects.toString(connection.getCatalog(), ""),
                connection.getMetaData().getUserName(),
                dialect.schema(connection)));
  }

  private <T> T attempt(Snapshot snapshot, Work<T> work) throws SQLException {
    if (holder != null
        && snapshot.equals(taken)
        && dialect.snapshots() == Dialect.Snapshots.EXPORTED) {
      return work.run(holder);
    }
    if (snapshot.id() != null && dialect.snapshots() == Dialect.Snapshots.PRIVATE) {
      Connection only = PRIVATE_SNAPSHOTS.get(snapshot);
      if (only == null) {
        throw Failure.stopped(
            "Cannot read H2 at one moment from another process. Use the direct runner, or set"
                + " 'snapshot: slice'.");
      }
      synchronized (only) {
        return work.run(only);
      }
    }
    Connection connection = pool.borrow(PATIENCE);
    boolean clean = false;
    try {
      dialect.begin(connection, snapshot.id());
      T result = work.run(connection);
      dialect.end(connection, snapshot.id());
      clean = true;
      return result;
    } finally {
      // A session in an unknown state must not be used again.
      if (clean) {
        connection.close();
      } else {
        pool.discard(connection);
      }
    }
  }

  /** The columns of a query. A query that the source refuses is a mistake in its file. */
  public List<SourceColumn> describe(Sql query) {
    Mistakes mistakes = new Mistakes();
    List<SourceColumn> columns = describe(query, mistakes);
    mistakes.refuseIfAny();
    return columns;
  }

  /** Notes what is wrong with single columns and goes on, taking an unsupported one for text. */
  public List<SourceColumn> describe(Sql query, Mistakes mistakes) {
    return at(
        Snapshot.NOW,
        connection -> {
          try {
            List<SourceColumn> columns =
                Jdbc.describe(
                    connection,
                    query.text(),
                    none -> columns(none.getMetaData(), query.place(), mistakes));
            return dialect.withCollations(connection, query.text(), columns);
          } catch (SQLException e) {
            if (dialect.isTransient(e)) {
              throw e;
            }
            List<String> grants = dialect.missingGrants(e, connection, query.text());
            String advice =
                grants.isEmpty()
                    ? dialect.adviceOnQuery(e)
                    : "If the names are right, ask for:\n" + String.join("\n", grants);
            throw query
                .place()
                .mistake(explain("the source refused the query", e, advice))
                .needing(grants);
          }
        });
  }

  private List<SourceColumn> columns(ResultSetMetaData meta, Place place, Mistakes mistakes)
      throws SQLException {
    Map<String, SourceColumn> columns = new LinkedHashMap<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      String label = meta.getColumnLabel(i);
      String name = Name.fold(label);
      String type = meta.getColumnTypeName(i);
      Optional<SourceColumn> column = dialect.column(meta, i);
      if (column.isEmpty()) {
        mistakes.add(
            place.describe(
                "the type of '%1$s', %2$s, is not supported. Select %3$s AS %1$s in its place."
                    .formatted(name, type, dialect.cast(name, type))));
      }
      if (columns.putIfAbsent(name, column.orElse(SourceColumn.of(label, type, SourceType.TEXT)))
          != null) {
        mistakes.add(
            place.describe(
                "the query returns two columns called '" + name + "'. Give one an alias."));
      }
    }
    return List.copyOf(columns.values());
  }

  /** The driver's exception is not kept as the cause, since it can quote the URL's password. */
  private Failure failure(String action, SQLException e) {
    return new Failure(
        dialect.isTransient(e) ? Failure.Kind.UNREACHABLE : Failure.Kind.STOPPED,
        explain(action, e, dialect.advice(e)));
  }

  String explain(String action, SQLException e, String advice) {
    String message =
        settings
            .redact(String.valueOf(e.getMessage()))
            .split("; SQL statement:|\\n\\s*Position:", 2)[0]
            .strip();
    return (action + ": " + message + "\n" + advice).strip();
  }

  @Override
  public void close() {
    PRIVATE_SNAPSHOTS.remove(taken);
    if (holder != null) {
      pool.discard(holder);
    }
    pool.close();
  }
}
