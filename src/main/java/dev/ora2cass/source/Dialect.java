package dev.ora2cass.source;

import dev.ora2cass.config.SourceSettings;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What differs between the source databases. */
interface Dialect {
  static Dialect of(SourceSettings settings) {
    String url = settings.url().value();
    return url.startsWith("jdbc:oracle:")
        ? new Oracle()
        : url.startsWith("jdbc:postgresql:") ? new Postgres() : new H2();
  }

  /** Named, since a runner's class loader can hide the drivers from {@code DriverManager}. */
  String driverClass();

  Map<String, String> connectionProperties();

  /** Makes a new session independent of the JVM's locale and zone. */
  List<String> sessionSetup(ZoneId zone);

  /** A column of a result, or nothing if its type is not supported. */
  default Optional<SourceColumn> column(ResultSetMetaData meta, int i) throws SQLException {
    String label = meta.getColumnLabel(i);
    String name = meta.getColumnTypeName(i);
    Function<SourceType, SourceColumn> as = type -> SourceColumn.of(label, name, type);
    return Optional.ofNullable(
        switch (meta.getColumnType(i)) {
          case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
              SourceColumn.number(label, name, 9, 0);
          case Types.BIGINT -> SourceColumn.number(label, name, 18, 0);
          case Types.NUMERIC, Types.DECIMAL ->
              SourceColumn.number(label, name, meta.getPrecision(i), meta.getScale(i));
          case Types.REAL -> as.apply(SourceType.FLOAT);
          case Types.FLOAT, Types.DOUBLE -> as.apply(SourceType.DOUBLE);
          case Types.BOOLEAN -> as.apply(SourceType.BOOLEAN);
          case Types.CHAR,
              Types.VARCHAR,
              Types.LONGVARCHAR,
              Types.CLOB,
              Types.NCHAR,
              Types.NVARCHAR,
              Types.LONGNVARCHAR,
              Types.NCLOB ->
              as.apply(SourceType.TEXT);
          case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
              as.apply(SourceType.BINARY);
          case Types.DATE -> as.apply(SourceType.DATE);
          case Types.TIME -> as.apply(SourceType.TIME);
          case Types.TIMESTAMP -> as.apply(SourceType.TIMESTAMP);
          case Types.TIMESTAMP_WITH_TIMEZONE -> as.apply(SourceType.INSTANT);
          default -> null;
        });
  }

  /** A query's columns, with what only a further query can tell of how they sort. */
  default List<SourceColumn> withCollations(
      Connection connection, String query, List<SourceColumn> columns) throws SQLException {
    return columns;
  }

  /** A cast that makes an unsupported column readable. */
  String cast(String column, String typeName);

  default @Nullable Object read(ResultSet row, int i, SourceColumn column) throws SQLException {
    return column.type().read(row, i);
  }

  /**
   * Whether an error from {@link #read} is about that one value, which SQL calls a data exception.
   */
  default boolean isBadValue(SQLException e) {
    return String.valueOf(e.getSQLState()).startsWith("22");
  }

  /** How many rows of these columns fit in memory, however large the next ones are. */
  default int mostPerFetch(List<SourceColumn> columns) {
    return Integer.MAX_VALUE;
  }

  /** What to select for a column, given a reference to it. */
  default String select(String reference, SourceColumn column) {
    return reference;
  }

  /** What to sort by so that equal values, and only they, come together. */
  String sortKey(String reference, SourceColumn column);

  /** Whether the source can sort a column and compare it with bound values. */
  boolean isComparable(SourceColumn column);

  /** The bind marker for a value that a column is compared with. */
  default String marker(SourceColumn column) {
    return "?";
  }

  /** What to give {@link Jdbc#prepare} for such a value. */
  default Object bindable(SourceColumn column, Object value) {
    return value;
  }

  /** Whether a value that was read means the same to the source when it is bound. */
  default boolean canBind(Object value) {
    return true;
  }

  /** Whether values in the order of a column's {@link #origin} are in the column's own. */
  default boolean ascend(Connection connection, SourceColumn column, List<Object> values)
      throws SQLException {
    return true;
  }

  /** Where a snapshot lives, which decides who must hold on to its connection. */
  enum Snapshots {
    /** It is a number, which any connection can read at. */
    NUMBERED,
    /** Other connections can join it while the one that took it stays open. */
    EXPORTED,
    /** Only the connection that took it can read at it. */
    PRIVATE
  }

  Snapshots snapshots();

  /** Fixes the present moment, and names it. */
  String takeSnapshot(Connection connection) throws SQLException;

  /** Starts reading at a snapshot or, given none, at the present moment. */
  void begin(Connection connection, @Nullable String snapshot) throws SQLException;

  /** Undoes {@link #begin}, so that the connection can go back to its pool. */
  default void end(Connection connection, @Nullable String snapshot) throws SQLException {
    connection.rollback();
  }

  /**
   * The table that a query's column comes from.
   *
   * @param rows an estimate of the table's size
   * @param indexed whether an index starts with the column
   */
  record Origin(String table, String column, long rows, boolean indexed) {}

  /** Asks the dictionary, and does not run the query. */
  Optional<Origin> origin(Connection connection, String query, SourceColumn column)
      throws SQLException;

  /** What follows a table's name to read about this percentage of its blocks. */
  String sample(BigDecimal percent);

  /** An estimate of a query's size, without running it; 0 if there is none. */
  default long estimateRows(Connection connection, String query) throws SQLException {
    return 0;
  }

  /** Whether trying again, on a new connection and at the same snapshot, can help. */
  default boolean isTransient(SQLException e) {
    return e instanceof SQLRecoverableException
        || e instanceof SQLTransientException
        || String.valueOf(e.getSQLState()).startsWith("08");
  }

  /** Whether a fetch failed because its rows were too large to take so many at once. */
  default boolean isFetchTooLarge(SQLException e) {
    return false;
  }

  /** What the user can do about an error, or "". */
  default String advice(SQLException e) {
    return "";
  }

  /** What the user can do about a query that the source refused, or "". */
  default String adviceOnQuery(SQLException e) {
    return advice(e);
  }

  /** The GRANTs that would let the user run a query which the source refused. */
  default List<String> missingGrants(SQLException e, Connection connection, String query)
      throws SQLException {
    return List.of();
  }

  /** Where a session looks for tables that a query names without a schema. */
  default String schema(Connection connection) throws SQLException {
    return String.valueOf(connection.getSchema());
  }
}
