package dev.ora2cass.layout;

import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.Mapping.PivotSpec;
import dev.ora2cass.config.Name;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Pivot;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Ttl;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Gives each column that a mapping's queries return its place in a table. */
public final class Blueprint {
  private final Mapping mapping;
  private final List<Column> main;
  private final Set<String> placed = new HashSet<>();
  private final List<String> mistakes = new ArrayList<>();

  private Blueprint(Mapping mapping, List<Column> main) {
    this.mapping = mapping;
    this.main = main;
  }

  /**
   * The table that a mapping asks for.
   *
   * @param main the columns of the mapping's query, in lower case
   * @param ownQueries the columns of each pivot that has a query of its own
   */
  public static Table table(
      Mapping mapping,
      String keyspace,
      List<Column> main,
      Map<PivotSpec, List<Column>> ownQueries) {
    return new Blueprint(mapping, main).build(keyspace, ownQueries);
  }

  /** The names of a mapping's stored partition key. */
  public static List<String> partitionKeyNames(Mapping mapping) {
    Mapping.IndexSpec index = mapping.index();
    return index == null ? Name.texts(mapping.partitionKey()) : BitmapIndex.keyNames(index);
  }

  private Table build(String keyspace, Map<PivotSpec, List<Column>> ownQueries) {
    Mapping.IndexSpec index = mapping.index();
    List<Column> partitionKey =
        index == null
            ? place(mapping.partitionKey())
            : BitmapIndex.partitionKey(find(index.fields(), main));
    List<Column> clustering = place(mapping.clustering());
    List<Column> statics = place(mapping.statics());
    List<Pivot> pivots =
        mapping.pivots().stream()
            .flatMap(pivot -> pivot(pivot, ownQueries.get(pivot)).stream())
            .toList();
    List<Column> counters =
        place(mapping.counters()).stream()
            .map(column -> new Column(column.name(), CqlType.COUNTER))
            .toList();
    List<Column> rest = main.stream().filter(column -> !placed.contains(column.name())).toList();

    List<Column> all =
        Stream.concat(Stream.of(main), ownQueries.values().stream()).flatMap(List::stream).toList();
    find(List.copyOf(mapping.types().keySet()), all);
    find(mapping.truncateToMillis(), all);
    if (!counters.isEmpty() && !rest.isEmpty()) {
      note(
          mapping.counters().get(0),
          "Cassandra allows only keys beside counters, but the query also returns "
              + String.join(", ", Column.names(rest))
              + ". Add that to the key or to 'counters', or leave it out.");
    }
    Table table =
        new Table(
            keyspace,
            mapping.table().text(),
            new Table.Columns(
                partitionKey,
                clustering,
                mapping.descending(),
                statics,
                counters.isEmpty() ? rest : counters,
                pivots),
            ttl());
    check(table);
    if (!mistakes.isEmpty()) {
      throw Failure.mistakes(mistakes);
    }
    return table;
  }

  private Optional<Pivot> pivot(PivotSpec spec, @Nullable List<Column> own) {
    List<Name> names = Stream.concat(Stream.of(spec.by()), spec.values().stream()).toList();
    List<Column> columns = own == null ? place(names) : find(names, own);
    if (own != null) {
      Set<String> needed = new LinkedHashSet<>(Name.texts(mapping.partitionKey()));
      needed.addAll(Name.texts(mapping.clustering()));
      needed.addAll(Name.texts(names));
      if (columns.size() == names.size() && !needed.equals(Set.copyOf(Column.names(own)))) {
        note(
            spec.name(),
            "the query of '"
                + spec.name().text()
                + "' must return the table's key, 'by' and 'values', and no more: "
                + String.join(", ", needed)
                + ". It returns "
                + String.join(", ", Column.names(own))
                + ".");
      }
    }
    if (columns.size() < names.size()) {
      return Optional.empty();
    }
    List<Column> values = columns.subList(1, columns.size());
    String typeName =
        spec.typeName() != null
            ? spec.typeName().text()
            : values.size() > 1
                ? (mapping.table().text() + "_" + spec.name().text()).replaceAll("\\W", "_")
                : null;
    return Optional.of(
        new Pivot(spec.name().text(), columns.get(0), List.copyOf(values), typeName, own != null));
  }

  private void check(Table table) {
    Set<String> names = new HashSet<>();
    Stream.concat(
            Stream.of(table.primaryKey(), table.statics(), table.regular())
                .flatMap(List::stream)
                .map(Column::name),
            table.pivots().stream().map(Pivot::name))
        .filter(name -> !names.add(name))
        .forEach(
            name ->
                note(
                    mapping.table(),
                    "the table would have two columns called '" + name + "'. Rename one."));
    if (!table.statics().isEmpty()
        && table.pivots().stream().anyMatch(pivot -> pivot.name().equals("detail"))) {
      note(
          mapping.table(),
          "beside static columns, "
              + table.name()
              + "_detail names the rows. Rename the pivot 'detail'.");
    }
    table.relations().stream()
        .flatMap(relation -> relation.key().stream())
        .filter(column -> column.type() == CqlType.DURATION)
        .distinct()
        .forEach(
            column ->
                note(
                    mapping.table(),
                    "Cassandra allows no duration in a key, and '"
                        + column.name()
                        + "' is one. Choose text for it in 'types'."));
    Name expiresAt = mapping.expiresAt();
    if (expiresAt != null && table.expiresAt() != null) {
      find(List.of(expiresAt), main).stream()
          .filter(
              column ->
                  !table.rows().columns().contains(column) || column.type() != CqlType.TIMESTAMP)
          .forEach(
              column ->
                  note(
                      expiresAt,
                      "'expires-at' needs a timestamp column that is neither static nor in a pivot,"
                          + " and '"
                          + column.name()
                          + "' is not one."));
    }
  }

  /** The word {@code never} names a column only if the query has one of that name. */
  private Ttl ttl() {
    Name expiresAt = mapping.expiresAt();
    if (expiresAt == null) {
      return new Ttl.TableDefault(
          NumberUtils.toLong(mapping.options().get("default_time_to_live")));
    }
    return expiresAt.text().equals("never") && !Column.names(main).contains("never")
        ? new Ttl.Never()
        : new Ttl.UntilColumn(expiresAt.text());
  }

  private List<Column> place(List<Name> names) {
    placed.addAll(Name.texts(names));
    return find(names, main);
  }

  private List<Column> find(List<Name> names, List<Column> among) {
    List<Column> found = new ArrayList<>();
    for (Name name : names) {
      among.stream()
          .filter(column -> column.name().equals(name.text()))
          .findFirst()
          .ifPresentOrElse(
              found::add,
              () ->
                  note(
                      name,
                      "there is no column '"
                          + name.text()
                          + "'. "
                          + Name.suggest(name.text(), new LinkedHashSet<>(Column.names(among)))));
    }
    return List.copyOf(found);
  }

  private void note(Name at, String cause) {
    mistakes.add(at.place().describe(cause));
  }
}
