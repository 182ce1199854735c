package dev.ora2cass.source;

import dev.ora2cass.config.Sql;
import dev.ora2cass.model.Table;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How one table's rows are read from the source.
 *
 * @param table the logical table, whose {@link Join} the rows fill
 * @param queries the mapping's own first
 */
public record Extract(Table table, List<Query> queries) implements Serializable {
  /**
   * One SELECT.
   *
   * @param id its number in the {@link Join}
   * @param conversions one for each cell that it fills, so the partition key first
   */
  public record Query(int id, String sql, List<Conversion> conversions) implements Serializable {}

  private static final Pattern MAKES_UP_VALUES =
      Pattern.compile(
          "(?i)\\b(dbms_random|sys_guid|nextval|(rand|random|uuid|random_uuid|gen_random_uuid|uuidv\\d|uuid_generate_v[14]\\w*)\\s*\\()");

  /** Whether a query calls a function that gives a new value each time. */
  public boolean makesUpValues() {
    return queries.stream()
        .anyMatch(query -> MAKES_UP_VALUES.matcher(Sql.code(query.sql())).find());
  }

  public Query main() {
    return queries.get(0);
  }

  /** Whether the source's own equality of a key column is Cassandra's, in every query. */
  boolean isFaithful(int keyColumn, Dialect dialect) {
    SourceColumn first = main().conversions().get(keyColumn).from();
    return queries.stream()
        .map(query -> query.conversions().get(keyColumn))
        .allMatch(
            key ->
                key.keepsEquality()
                    && dialect.isComparable(key.from())
                    && comparesAlike(first, key.from()));
  }

  private static boolean comparesAlike(SourceColumn a, SourceColumn b) {
    Set<SourceType> numbers = Set.of(SourceType.INTEGER, SourceType.NUMBER);
    return a.typeName().equals(b.typeName())
        || (numbers.contains(a.type()) && numbers.contains(b.type()));
  }

  /** The first key column, whose values bound the slices. */
  Conversion sliceKey() {
    return main().conversions().get(0);
  }
}
