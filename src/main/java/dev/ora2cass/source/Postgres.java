package dev.ora2cass.source;

import dev.ora2cass.model.Failure;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGResultSetMetaData;

/** PostgreSQL. Slices join a snapshot that the launcher exports and holds. */
final class Postgres implements Dialect {
  private static final Set<String> PLAIN_TEXT = Set.of("text", "varchar", "bpchar");
  private static final Pattern ESTIMATE = Pattern.compile("rows=(\\d{1,18})");

  @Override
  public String driverClass() {
    return "org.postgresql.Driver";
  }

  @Override
  public Map<String, String> connectionProperties() {
    return Map.of(
        "ApplicationName", "ora2cass",
        "tcpKeepAlive", "true",
        // Values come in binary from the first execution on.
        "prepareThreshold", "-1",
        "maxResultBuffer", "64M");
  }

  @Override
  public List<String> sessionSetup(ZoneId zone) {
    String name =
        zone.normalized() instanceof ZoneOffset offset
            ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
            : "'" + zone.getId() + "'";
    // A cursor rests while Cassandra is slow, and the snapshot's holder rests throughout.
    return List.of(
        "SET TIME ZONE "
            + name.replace("INTERVAL '0 seconds'", "'UTC'")
            + "; SET idle_in_transaction_session_timeout = 0");
  }

  @Override
  public Optional<SourceColumn> column(ResultSetMetaData meta, int i) throws SQLException {
    String label = meta.getColumnLabel(i);
    String name = meta.getColumnTypeName(i);
    return switch (name) {
      case "bool" -> Optional.of(SourceColumn.of(label, name, SourceType.BOOLEAN));
      case "uuid" -> Optional.of(SourceColumn.of(label, name, SourceType.UUID));
      case "timestamptz" -> Optional.of(SourceColumn.of(label, name, SourceType.INSTANT));
      case "json", "jsonb", "xml", "citext" ->
          Optional.of(SourceColumn.of(label, name, SourceType.TEXT));
      // The driver would read these as a double, and as a time without its zone.
      case "money", "timetz" -> Optional.empty();
      // The driver reports a negative scale as its eleven bits.
      case "numeric" ->
          Optional.of(
              SourceColumn.number(label, name, meta.getPrecision(i), meta.getScale(i) << 21 >> 21));
      default -> Dialect.super.column(meta, i);
    };
  }

  @Override
  public String cast(String column, String typeName) {
    return "CAST(" + column + " AS " + (typeName.equals("money") ? "numeric" : "text") + ")";
  }

  @Override
  public @Nullable Object read(ResultSet row, int i, SourceColumn column) throws SQLException {
    Object value = column.type().read(row, i);
    if (column.type() == SourceType.TIME && LocalTime.MAX.equals(value)) {
      throw new DateTimeException("24:00");
    }
    return value;
  }

  /** The column's own order lets an index serve. A collation that ignores case needs the second. */
  @Override
  public String sortKey(String reference, SourceColumn column) {
    return column.type() == SourceType.TEXT
        ? reference + ", " + reference + " COLLATE \"C\""
        : reference;
  }

  @Override
  public boolean isComparable(SourceColumn column) {
    return column.type() != SourceType.TEXT || PLAIN_TEXT.contains(column.typeName());
  }

  /** Text cannot hold NUL, and a statement that binds one fails. */
  @Override
  public boolean canBind(Object value) {
    return !(value instanceof String text) || text.indexOf(0) < 0;
  }

  @Override
  public Snapshots snapshots() {
    return Snapshots.EXPORTED;
  }

  @Override
  public String takeSnapshot(Connection connection) throws SQLException {
    begin(connection, null);
    return Jdbc.list(connection, "SELECT pg_export_snapshot()", row -> row.getString(1)).get(0);
  }

  @Override
  public void begin(Connection connection, @Nullable String snapshot) throws SQLException {
    Jdbc.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    try {
      if (snapshot != null) {
        Jdbc.execute(connection, "SET TRANSACTION SNAPSHOT '" + snapshot.replace("'", "''") + "'");
      }
    } catch (SQLException e) {
      if (isTransient(e)) {
        throw e;
      }
      throw new Failure(
          Failure.Kind.UNREACHABLE,
          "Cannot read the source: "
              + e.getMessage()
              + "\n"
              + "The connection that held the run's snapshot was lost. Run again, or set 'snapshot:"
              + " slice'.");
    }
  }

  @Override
  public Optional<Origin> origin(Connection connection, String query, SourceColumn column)
      throws SQLException {
    List<String> base =
        Jdbc.describe(
            connection,
            query,
            none -> {
              PGResultSetMetaData meta = none.getMetaData().unwrap(PGResultSetMetaData.class);
              int i = none.findColumn(column.label());
              return List.of(
                  meta.getBaseSchemaName(i), meta.getBaseTableName(i), meta.getBaseColumnName(i));
            });
    String table = SourceColumn.quote(base.get(0)) + "." + SourceColumn.quote(base.get(1));
    List<Boolean> indexed =
        Jdbc.list(
            connection,
            """
            SELECT EXISTS (SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indkey[0] = a.attnum)
            FROM pg_class c
            JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_attribute a ON a.attrelid = c.oid
            WHERE n.nspname = ? AND c.relname = ? AND a.attname = ? AND c.relkind IN ('r', 'm', 'p')
            """,
            row -> row.getBoolean(1),
            base.toArray());
    return indexed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Origin(
                table,
                SourceColumn.quote(base.get(2)),
                estimateRows(connection, "SELECT * FROM " + table),
                indexed.get(0)));
  }

  @Override
  public String sample(BigDecimal percent) {
    return "TABLESAMPLE SYSTEM (" + percent.toPlainString() + ")";
  }

  @Override
  public long estimateRows(Connection connection, String query) throws SQLException {
    Matcher rows =
        ESTIMATE.matcher(Jdbc.list(connection, "EXPLAIN " + query, row -> row.getString(1)).get(0));
    return rows.find() ? Long.parseLong(rows.group(1)) : 0;
  }

  @Override
  public String schema(Connection connection) throws SQLException {
    return Jdbc.list(
            connection,
            "SELECT array_to_string(current_schemas(false), ',')",
            row -> row.getString(1))
        .get(0);
  }

  @Override
  public boolean isTransient(SQLException e) {
    // 57P: the server is stopping or starting, or ended the session. 53300: too many sessions.
    return Dialect.super.isTransient(e) || String.valueOf(e.getSQLState()).matches("57P0.|53300");
  }

  /** The driver gives this the code of any lost connection, so only its text tells them apart. */
  @Override
  public boolean isFetchTooLarge(SQLException e) {
    return String.valueOf(e.getMessage()).contains("maxResultBuffer");
  }
}
