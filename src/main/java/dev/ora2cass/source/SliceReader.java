package dev.ora2cass.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.ora2cass.layout.Join;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.Reject;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams a slice as rows of the table's {@link Join}, those of each partition together. */
public final class SliceReader {
  private static final int FETCH_BYTES = 2 << 20;
  private static final int FIRST_FETCH = 8;

  private final Dialect dialect;
  private final Extract extract;
  private final Table table;
  private final Join join;
  private int mostPerFetch = 2000;

  public SliceReader(Source source, Extract extract) {
    this.dialect = source.dialect();
    this.extract = extract;
    this.table = extract.table();
    this.join = new Join(table);
    for (Extract.Query query : extract.queries()) {
      List<SourceColumn> columns = query.conversions().stream().map(Conversion::from).toList();
      mostPerFetch = Math.min(mostPerFetch, dialect.mostPerFetch(columns));
    }
  }

  public void read(Connection connection, Slice slice, Consumer<Tuple> rows) throws SQLException {
    Consumer<Tuple> wanted = slice instanceof Slice.Keys keys ? only(keys, rows) : rows;
    boolean sourceCanGroup =
        extract.queries().size() == 1
            && IntStream.range(0, table.partitionKey().size())
                .allMatch(i -> extract.isFaithful(i, dialect));
    if (sourceCanGroup) {
      read(connection, extract.main(), slice, true, wanted);
      return;
    }
    try (Sorter<Tuple> sorter = new Sorter<>(table::comparePartitions, Tuple.CODEC)) {
      for (Extract.Query query : extract.queries()) {
        read(connection, query, slice, false, sorter::add);
      }
      sorter.sorted().forEach(wanted);
    }
  }

  private Consumer<Tuple> only(Slice.Keys keys, Consumer<Tuple> rows) {
    Set<Tuple> wanted = new TreeSet<>(table::comparePartitions);
    wanted.addAll(keys.keys());
    // The rows of a partition come together, so most are settled by the one before.
    @Nullable Tuple[] last = {null};
    return row -> {
      if ((last[0] != null && table.samePartition(last[0], row)) || wanted.contains(row)) {
        last[0] = row;
        rows.accept(row);
      }
    };
  }

  private void read(
      Connection connection, Extract.Query query, Slice slice, boolean sorted, Consumer<Tuple> out)
      throws SQLException {
    List<Object> values = new ArrayList<>();
    String sql = select(query) + where(query, slice, values) + (sorted ? orderBy(query) : "");
    Conversion[] conversions = query.conversions().toArray(Conversion[]::new);
    int[] cells = join.cellsOf(query.id());
    try (PreparedStatement statement = Jdbc.prepare(connection, sql, values)) {
      statement.setFetchSize(Math.min(FIRST_FETCH, mostPerFetch));
      try (ResultSet rows = statement.executeQuery()) {
        int largest = -1;
        Last last = new Last(conversions.length);
        while (rows.next()) {
          Tuple row = row(rows, query.id(), conversions, cells, last);
          // Drivers count rows, but memory is spent in bytes.
          int bytes = row.bytes();
          if (bytes > largest) {
            largest = bytes;
            rows.setFetchSize(Math.max(1, Math.min(mostPerFetch, FETCH_BYTES / (bytes + 1))));
          }
          out.accept(row);
        }
      }
    } catch (SQLException e) {
      if (dialect.isFetchTooLarge(e)) {
        mostPerFetch = Math.max(1, mostPerFetch / 50);
      }
      throw e;
    }
  }

  private String select(Extract.Query query) {
    return query.conversions().stream()
        .map(Conversion::from)
        .map(column -> dialect.select(reference(column), column))
        .collect(joining(", ", "SELECT ", " FROM " + Jdbc.inline(query.sql())));
  }

  private String orderBy(Extract.Query query) {
    return query.conversions().stream()
        .limit(table.partitionKey().size())
        .map(Conversion::from)
        .map(column -> dialect.sortKey(reference(column), column))
        .collect(joining(", ", " ORDER BY ", ""));
  }

  private static String reference(SourceColumn column) {
    return "q." + column.quoted();
  }

  private String where(Extract.Query query, Slice slice, List<Object> values) {
    SourceColumn key = query.conversions().get(0).from();
    String column = reference(key);
    Function<String, String> bind =
        text -> {
          values.add(dialect.bindable(key, extract.sliceKey().from().type().parse(text)));
          return dialect.marker(key);
        };
    if (slice instanceof Slice.Range range) {
      if (range.from() == null) {
        return range.to() == null
            ? ""
            : " WHERE " + column + " < " + bind.apply(range.to()) + " OR " + column + " IS NULL";
      }
      String from = " WHERE " + column + " >= " + bind.apply(range.from());
      return range.to() == null ? from : from + " AND " + column + " < " + bind.apply(range.to());
    }
    return where(query, (Slice.Keys) slice, values);
  }

  /** Asks for as much of each key as the source can look up: its first column may narrow little. */
  private String where(Extract.Query query, Slice.Keys slice, List<Object> values) {
    List<List<Object>> keys = slice.keys().stream().map(this::lookUp).toList();
    int size = keys.stream().mapToInt(List::size).min().orElse(0);
    if (size == 0) {
      return "";
    }
    List<SourceColumn> columns =
        query.conversions().stream().limit(size).map(Conversion::from).toList();
    List<List<Object>> wanted = keys.stream().map(key -> key.subList(0, size)).distinct().toList();
    for (List<Object> key : wanted) {
      IntStream.range(0, size)
          .forEach(i -> values.add(dialect.bindable(columns.get(i), key.get(i))));
    }
    return " WHERE "
        + rowOf(columns, SliceReader::reference)
        + " IN ("
        + String.join(", ", Collections.nCopies(wanted.size(), rowOf(columns, dialect::marker)))
        + ")";
  }

  /** A key's values as the source has them, up to the first that it cannot look up. */
  private List<Object> lookUp(Tuple key) {
    return IntStream.range(0, key.size())
        .takeWhile(i -> extract.isFaithful(i, dialect))
        .mapToObj(
            i -> {
              Conversion conversion = extract.main().conversions().get(i);
              return conversion
                  .reverse(key.key(i))
                  .<Object>map(conversion.from().type()::parse)
                  .filter(dialect::canBind);
            })
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }

  private static String rowOf(List<SourceColumn> columns, Function<SourceColumn, String> text) {
    String list = columns.stream().map(text).collect(joining(", "));
    return columns.size() == 1 ? list : "(" + list + ")";
  }

  /** Each column's last value and its bytes. A join repeats its master's values in every row. */
  private static final class Last {
    private final @Nullable Object[] values;
    private final @Nullable ByteBuffer[] cells;

    Last(int columns) {
      values = new Object[columns];
      cells = new ByteBuffer[columns];
    }

    @Nullable ByteBuffer convert(int column, Conversion conversion, @Nullable Object value)
        throws Misfit {
      if (value == null || !value.equals(values[column])) {
        cells[column] = conversion.apply(value);
        values[column] = value;
      }
      return cells[column];
    }
  }

  /** Reads each column once, left to right, as a streamed LONG demands. */
  private Tuple row(ResultSet rows, int query, Conversion[] conversions, int[] positions, Last last)
      throws SQLException {
    @Nullable ByteBuffer[] cells = new ByteBuffer[join.faultCell() + 1];
    Map<Integer, @Nullable Object> misfits = null;
    String reason = null;
    for (int i = 0; i < conversions.length; i++) {
      Object value = null;
      try {
        value = value(rows, i + 1, conversions[i].from());
        cells[positions[i]] = last.convert(i, conversions[i], value);
      } catch (Misfit misfit) {
        misfits = misfits == null ? new HashMap<>() : misfits;
        misfits.put(
            i,
            value == null
                ? asText(rows, i + 1)
                : value instanceof Number ? value : SourceType.text(value));
        reason =
            reason != null
                ? reason
                : "The value of " + conversions[i].to().name() + " " + misfit.getMessage();
      }
    }
    if (misfits != null) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < conversions.length; i++) {
        Column column = conversions[i].to();
        values.put(
            column.name(), misfits.getOrDefault(i, column.type().plain(cells[positions[i]])));
      }
      cells[join.faultCell()] =
          ByteBuffer.wrap(new Reject(table.name(), requireNonNull(reason), values).toBytes());
    }
    return new Tuple(query, cells);
  }

  private @Nullable Object value(ResultSet rows, int i, SourceColumn column)
      throws SQLException, Misfit {
    try {
      return dialect.read(rows, i, column);
    } catch (SQLException | DateTimeException e) {
      if (e instanceof SQLException sql && !dialect.isBadValue(sql)) {
        throw sql;
      }
      throw new Misfit(
          "is no ordinary "
              + column.typeName()
              + ", but infinite, not a number or not in the calendar. Select NULL or text in its"
              + " place.");
    }
  }

  private String asText(ResultSet rows, int i) throws SQLException {
    try {
      return rows.getString(i);
    } catch (SQLException e) {
      if (dialect.isBadValue(e)) {
        return "(unreadable)";
      }
      throw e;
    }
  }
}
