package dev.ora2cass.target;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.internal.core.cql.DefaultBoundStatement;
import dev.ora2cass.config.Name;
import dev.ora2cass.config.TargetSettings;
import dev.ora2cass.model.Background;
import dev.ora2cass.model.Failure;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A connection to the target. All users in one JVM share a session, which the last one closes. */
public final class Cluster implements AutoCloseable {
  private static final Map<List<Object>, Cluster> OPEN = new HashMap<>();

  private static final Duration CLOCK_TRUSTED = Duration.ofMinutes(1);

  /** What Cassandra's clock said, and this machine's timer then. */
  private record ClockReading(long millis, long nanos) {
    long now() {
      return millis + (System.nanoTime() - nanos) / 1_000_000;
    }
  }

  private volatile @Nullable ClockReading lastReading;
  private final List<Object> key;
  private final CqlSession session;
  private final Map<String, PreparedStatement> prepared = new ConcurrentHashMap<>();
  private final TargetSettings settings;
  private int users;

  private Cluster(List<Object> key, TargetSettings settings, CqlSession session) {
    this.settings = settings;
    this.key = key;
    this.session = session;
  }

  public static Cluster connect(TargetSettings settings, String keyspace) {
    synchronized (OPEN) {
      Cluster cluster =
          OPEN.computeIfAbsent(
              List.of(settings, Name.fold(keyspace)),
              key -> new Cluster(key, settings, Sessions.open(settings, keyspace)));
      cluster.users++;
      return cluster;
    }
  }

  TargetSettings settings() {
    return settings;
  }

  /** The most statements that the server takes in one batch. */
  int mostBatchStatements() {
    return settings.batchStatements();
  }

  CqlSession session() {
    return session;
  }

  /** Waits for the server only the first time. */
  PreparedStatement prepare(String cql) {
    PreparedStatement statement = prepared.get(cql);
    return statement != null
        ? statement
        : prepared.computeIfAbsent(
            cql,
            text -> Retries.call("prepare " + text.split(";", 2)[0], () -> session.prepare(text)));
  }

  /** A prepared statement with values that are already bytes. */
  BoundStatement bind(String cql, List<ByteBuffer> values) {
    return bind(cql, values.toArray(new ByteBuffer[0]));
  }

  BoundStatement bind(String cql, @Nullable ByteBuffer[] values) {
    PreparedStatement statement = prepare(cql);
    // The builder would copy and check each value, which costs as much as sending it.
    return new DefaultBoundStatement(
        statement,
        statement.getVariableDefinitions(),
        values,
        null,
        null,
        null,
        null,
        null,
        Map.of(),
        null,
        false,
        Statement.NO_DEFAULT_TIMESTAMP,
        null,
        0,
        null,
        null,
        null,
        session.getContext().getCodecRegistry(),
        session.getContext().getProtocolVersion(),
        null,
        Statement.NO_NOW_IN_SECONDS);
  }

  /** The nodes that hold a partition; none if the driver cannot tell. */
  Set<Node> replicas(CqlIdentifier keyspace, ByteBuffer partitionKey) {
    return session
        .getMetadata()
        .getTokenMap()
        .map(ring -> ring.getReplicas(keyspace, partitionKey))
        .orElse(Set.of());
  }

  /** Sends a write as soon as the permit is valid. The driver's threads may call it. */
  CompletionStage<AsyncResultSet> write(Statement<?> request, WritePermit permit) {
    return permit.isValid()
        ? session.executeAsync(request)
        : Background.start(
                () -> {
                  permit.renew();
                  return request;
                })
            .thenCompose(session::executeAsync);
  }

  /** A table, by the exact names of it and its keyspace. */
  public Optional<TableMetadata> table(String keyspace, String name) {
    return session
        .getMetadata()
        .getKeyspace(CqlIdentifier.fromInternal(keyspace))
        .flatMap(tables -> tables.getTable(CqlIdentifier.fromInternal(name)));
  }

  /** Runs a statement once, and waits no longer than {@code patience}. Returns whether it ran. */
  public boolean attempt(Duration patience, String cql, Object... values) {
    try {
      session.execute(SimpleStatement.newInstance(cql, values).setTimeout(patience));
      return true;
    } catch (DriverException e) {
      return false;
    }
  }

  /** Runs a statement that is safe to repeat, until it succeeds or the retries are spent. */
  ResultSet execute(String action, Statement<?> statement) {
    return Retries.call(action, () -> session.execute(statement));
  }

  /** All the rows of a small result. */
  public List<Row> query(String action, String cql, Object... values) {
    return Retries.call(
        action, () -> session.execute(SimpleStatement.newInstance(cql, values)).all());
  }

  /** Nothing if the query is refused, as older and hosted clusters do with some. */
  Optional<List<Row>> queryIfAllowed(String action, String cql) {
    try {
      return Optional.of(query(action, cql));
    } catch (Failure e) {
      if (e.getCause() instanceof QueryValidationException) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Asks for Cassandra's clock, in epoch milliseconds. */
  long readClock() {
    long millis =
        query("read Cassandra's clock", "SELECT toUnixTimestamp(now()) FROM system.local")
            .get(0)
            .getLong(0);
    lastReading = new ClockReading(millis, System.nanoTime());
    return millis;
  }

  /** Cassandra's clock, kept by this machine's timer from a recent reading. It sends no request. */
  LongSupplier clock() {
    ClockReading last = lastReading;
    if (last == null || last.now() - last.millis() > CLOCK_TRUSTED.toMillis()) {
      readClock();
    }
    return requireNonNull(lastReading)::now;
  }

  /** Cassandra gives the TTLs and write times of a collection's entries from 5.0 on. */
  boolean detailsEntries() {
    return session.getMetadata().getNodes().values().stream()
        .allMatch(
            node ->
                node.getCassandraVersion() == null || node.getCassandraVersion().getMajor() >= 5);
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(key);
        session.close();
      }
    }
  }
}
