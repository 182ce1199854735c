package dev.ora2cass.source;

import dev.ora2cass.model.Failure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Oracle. Every session reads at one SCN through DBMS_FLASHBACK, so no SQL is rewritten. */
final class Oracle implements Dialect {
  private static final int FIRST_GREGORIAN_YEAR = 1583;
  private static final int COMPARISONS_PER_QUERY = 200;

  @Override
  public String driverClass() {
    return "oracle.jdbc.OracleDriver";
  }

  /**
   * There is no read time-out, since a sort can take hours to give its first row. Keep-alive finds
   * a dead server in two minutes, and keeps firewalls from dropping a session that is only silent.
   */
  @Override
  public Map<String, String> connectionProperties() {
    return Map.of(
        "v$session.program", "ora2cass",
        "oracle.net.CONNECT_TIMEOUT", "20000",
        "oracle.jdbc.loginTimeout", "60",
        "oracle.net.keepAlive", "true",
        "oracle.net.TCP_KEEPIDLE", "60",
        "oracle.net.TCP_KEEPINTERVAL", "10",
        "oracle.net.TCP_KEEPCOUNT", "6",
        "oracle.jdbc.defaultLobPrefetchSize", "32768",
        "oracle.jdbc.fanEnabled", "false",
        // Otherwise a JVM zone that the server does not know fails the login.
        "oracle.jdbc.timezoneAsRegion", "false");
  }

  /** The properties for a folder with tnsnames.ora, a wallet or both. */
  static Map<String, String> tnsAdmin(String folder) {
    return Files.exists(Path.of(folder, "cwallet.sso"))
        ? Map.of(
            "oracle.net.tns_admin",
            folder,
            "oracle.net.wallet_location",
            "(SOURCE=(METHOD=FILE)(METHOD_DATA=(DIRECTORY=" + folder + ")))")
        : Map.of("oracle.net.tns_admin", folder);
  }

  /**
   * The driver takes language and territory from the JVM. They reset the rest, so they go first.
   */
  @Override
  public List<String> sessionSetup(ZoneId zone) {
    String name =
        zone.normalized() instanceof ZoneOffset offset
            ? offset.getId().replace("Z", "+00:00")
            : zone.getId();
    return Stream.of(
            "NLS_LANGUAGE = 'AMERICAN'",
            "NLS_TERRITORY = 'AMERICA'",
            "NLS_CALENDAR = 'GREGORIAN'",
            "NLS_SORT = 'BINARY'",
            "NLS_COMP = 'BINARY'",
            "NLS_NUMERIC_CHARACTERS = '.,'",
            "TIME_ZONE = '" + name + "'")
        .map(setting -> "ALTER SESSION SET " + setting)
        .toList();
  }

  @Override
  public Optional<SourceColumn> column(ResultSetMetaData meta, int i) throws SQLException {
    return OracleColumns.describe(meta, i);
  }

  @Override
  public List<SourceColumn> withCollations(
      Connection connection, String query, List<SourceColumn> columns) throws SQLException {
    return OracleColumns.withCollations(connection, query, columns);
  }

  @Override
  public String cast(String column, String typeName) {
    return OracleColumns.cast(column, typeName);
  }

  @Override
  public String select(String reference, SourceColumn column) {
    return OracleColumns.select(reference, column);
  }

  @Override
  public @Nullable Object read(ResultSet row, int i, SourceColumn column) throws SQLException {
    return OracleColumns.read(row, i, column);
  }

  @Override
  public int mostPerFetch(List<SourceColumn> columns) {
    return OracleColumns.mostPerFetch(columns);
  }

  @Override
  public String sortKey(String reference, SourceColumn column) {
    return reference;
  }

  @Override
  public boolean isComparable(SourceColumn column) {
    return OracleColumns.isComparable(column);
  }

  /** A TIMESTAMP bound against a DATE would defeat its index. */
  @Override
  public String marker(SourceColumn column) {
    return column.typeName().equals("DATE") ? "CAST(? AS DATE)" : "?";
  }

  /** A plain string passes through the database's character set, which may lack its characters. */
  @Override
  public Object bindable(SourceColumn column, Object value) {
    return value instanceof String text && column.typeName().startsWith("N")
        ? new Jdbc.National(text)
        : value;
  }

  /** Oracle's earlier dates are Julian and have no year 0, so they are not trusted as binds. */
  @Override
  public boolean canBind(Object value) {
    return !(value instanceof Temporal time)
        || (time.get(ChronoField.YEAR) >= FIRST_GREGORIAN_YEAR
            && time.get(ChronoField.YEAR) <= 9999);
  }

  /** The origin is a guess and may sort otherwise, and a value may change on its way back. */
  @Override
  public boolean ascend(Connection connection, SourceColumn column, List<Object> values)
      throws SQLException {
    for (int from = 1; from < values.size(); from += COMPARISONS_PER_QUERY) {
      List<Object> pairs = new ArrayList<>();
      for (int i = from; i < Math.min(values.size(), from + COMPARISONS_PER_QUERY); i++) {
        pairs.addAll(values.subList(i - 1, i + 1));
      }
      String inOrder = marker(column) + " <= " + marker(column);
      String sql =
          "SELECT 1 FROM DUAL WHERE "
              + String.join(" AND ", Collections.nCopies(pairs.size() / 2, inOrder));
      if (Jdbc.list(connection, sql, row -> true, pairs.toArray()).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Snapshots snapshots() {
    return Snapshots.NUMBERED;
  }

  /** Also tries reading at it, so that a refusal comes before anything is written. */
  @Override
  public String takeSnapshot(Connection connection) throws SQLException {
    String scn;
    try {
      scn =
          Jdbc.list(
                  connection,
                  "SELECT DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER FROM DUAL",
                  row -> row.getBigDecimal(1).toPlainString())
              .get(0);
    } catch (SQLException e) {
      // To a user without the grant, the package is an invalid identifier.
      if (e.getErrorCode() != 904 && !OracleErrors.isDenied(e)) {
        throw e;
      }
      String grant = new OracleDictionary(connection).grant("EXECUTE ON SYS.DBMS_FLASHBACK");
      throw Failure.stopped(
              "Cannot read the source at one moment: the user may not run DBMS_FLASHBACK. Set"
                  + " 'snapshot: slice' under 'source', which needs no grant, or ask for:\n"
                  + grant,
              e)
          .needing(List.of(grant));
    }
    begin(connection, scn);
    end(connection, scn);
    return scn;
  }

  @Override
  public void begin(Connection connection, @Nullable String snapshot) throws SQLException {
    connection.rollback();
    Jdbc.execute(
        connection,
        snapshot == null
            ? "SET TRANSACTION READ ONLY"
            : "BEGIN DBMS_FLASHBACK.ENABLE_AT_SYSTEM_CHANGE_NUMBER("
                + new BigInteger(snapshot)
                + "); END;");
  }

  @Override
  public void end(Connection connection, @Nullable String snapshot) throws SQLException {
    connection.rollback();
    if (snapshot != null) {
      Jdbc.execute(connection, "BEGIN DBMS_FLASHBACK.DISABLE; END;");
    }
  }

  @Override
  public Optional<Origin> origin(Connection connection, String query, SourceColumn column)
      throws SQLException {
    return new OracleDictionary(connection).origin(query, column);
  }

  @Override
  public String sample(BigDecimal percent) {
    return "SAMPLE BLOCK (" + percent.toPlainString() + ")";
  }

  @Override
  public boolean isBadValue(SQLException e) {
    return OracleErrors.isBadValue(e);
  }

  @Override
  public boolean isTransient(SQLException e) {
    return !OracleErrors.isFinal(e) && (OracleErrors.isPassing(e) || Dialect.super.isTransient(e));
  }

  @Override
  public String advice(SQLException e) {
    return OracleErrors.advice(e);
  }

  @Override
  public String adviceOnQuery(SQLException e) {
    if (e.getErrorCode() == 918) {
      return "If the query returns two columns of one name, give one an alias.";
    }
    return OracleErrors.isDenied(e)
        ? "Check the names. Another user's table is written with its owner, as in sh.sales, and"
            + " needs a grant of SELECT."
        : advice(e);
  }

  @Override
  public List<String> missingGrants(SQLException e, Connection connection, String query)
      throws SQLException {
    return OracleErrors.isDenied(e)
        ? new OracleDictionary(connection).missingGrants(query)
        : List.of();
  }
}
