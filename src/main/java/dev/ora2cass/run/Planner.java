package dev.ora2cass.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.Mapping.PivotSpec;
import dev.ora2cass.config.Mistakes;
import dev.ora2cass.config.Name;
import dev.ora2cass.config.Place;
import dev.ora2cass.config.Sql;
import dev.ora2cass.layout.Blueprint;
import dev.ora2cass.layout.Join;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Pivot;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Ttl;
import dev.ora2cass.source.Conversion;
import dev.ora2cass.source.Extract;
import dev.ora2cass.source.Source;
import dev.ora2cass.source.SourceColumn;
import dev.ora2cass.target.Catalog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out, before any row is read, where each column goes and what it becomes. */
public final class Planner {
  /** A mapping that has been held against its source and, if there is one, its target. */
  public record Planned(Mapping mapping, Layout layout, Extract extract) {}

  private final Mapping mapping;
  private final Source source;
  private final Mistakes mistakes;

  private Planner(Mapping mapping, Source source, Mistakes mistakes) {
    this.mistakes = mistakes;
    this.mapping = mapping;
    this.source = source;
  }

  /** Plans every mapping, and refuses all their mistakes at once. */
  public static List<Planned> plan(
      List<Mapping> mappings, Source source, String keyspace, @Nullable Catalog target) {
    Mistakes mistakes = new Mistakes();
    List<Planned> plans = plan(mappings, source, keyspace, target, mistakes);
    mistakes.refuseIfAny();
    return plans;
  }

  /** Plans as far as each mapping's mistakes allow. With any, the plans are not fit to run. */
  static List<Planned> plan(
      List<Mapping> mappings,
      Source source,
      String keyspace,
      @Nullable Catalog target,
      Mistakes mistakes) {
    List<Planned> plans = new ArrayList<>();
    for (Mapping mapping : mappings) {
      mistakes
          .attempt(() -> new Planner(mapping, source, mistakes).plan(keyspace, target))
          .flatMap(Function.identity())
          .ifPresent(plans::add);
    }
    checkSharedTypes(plans, mistakes);
    return plans;
  }

  private static void checkSharedTypes(List<Planned> plans, Mistakes mistakes) {
    Map<String, List<Column>> fields = new HashMap<>();
    for (Planned plan : plans) {
      for (Pivot pivot : plan.layout().stored().pivots()) {
        if (pivot.typeName() != null
            && !fields
                .computeIfAbsent(pivot.typeName(), name -> pivot.values())
                .equals(pivot.values())) {
          mistakes.add(
              plan.mapping()
                  .table()
                  .place()
                  .describe(
                      "another pivot has a type called '"
                          + pivot.typeName()
                          + "' with other fields. Give this one its own 'type-name'."));
        }
      }
    }
  }

  private Optional<Planned> plan(String keyspace, @Nullable Catalog target) {
    Optional<List<SourceColumn>> main = describe(mapping.query());
    Map<PivotSpec, List<SourceColumn>> own = new LinkedHashMap<>();
    List<PivotSpec> asking =
        mapping.pivots().stream().filter(pivot -> pivot.query() != null).toList();
    for (PivotSpec pivot : asking) {
      describe(requireNonNull(pivot.query())).ifPresent(columns -> own.put(pivot, columns));
    }
    return main.filter(unused -> own.size() == asking.size())
        .map(columns -> plan(keyspace, target, columns, own));
  }

  private Optional<List<SourceColumn>> describe(Sql query) {
    return mistakes.attempt(() -> source.describe(query, mistakes));
  }

  private Planned plan(
      String keyspace,
      @Nullable Catalog target,
      List<SourceColumn> main,
      Map<PivotSpec, List<SourceColumn>> own) {
    Map<PivotSpec, List<Column>> ownColumns = new HashMap<>();
    own.forEach((pivot, columns) -> ownColumns.put(pivot, typed(columns)));
    Table wanted = Blueprint.table(mapping, keyspace, typed(main), ownColumns);
    Layout layout =
        Layout.of(mapping, target == null ? wanted : target.adopt(wanted, mapping, mistakes::add));

    checkDefaultTtl(wanted, layout.stored());
    List<Extract.Query> queries =
        new ArrayList<>(List.of(query(layout.logical(), Join.MAIN, mapping.query(), main)));
    own.forEach(
        (pivot, columns) ->
            queries.add(
                query(
                    layout.logical(),
                    1 + mapping.pivots().indexOf(pivot),
                    requireNonNull(pivot.query()),
                    columns)));
    Planned planned = new Planned(mapping, layout, new Extract(layout.logical(), queries));
    QueryCheck.checkNames(planned);
    return planned;
  }

  /** A table's default would expire every row, so the mapping must ask for that or override it. */
  private void checkDefaultTtl(Table wanted, Table existing) {
    if (existing.ttl() instanceof Ttl.TableDefault ttl
        && ttl.seconds() > 0
        && !ttl.equals(wanted.ttl())) {
      mistakes.add(
          mapping
              .table()
              .place()
              .describe(
                  ("%s has a default_time_to_live of %2$s seconds, so every migrated row would"
                       + " expire. Say which you mean: 'expires-at: never', 'expires-at: COLUMN',"
                       + " or 'options: {default_time_to_live: %2$s}'.")
                      .formatted(existing.cqlName(), ttl.seconds())));
    }
  }

  /** Reads the partition keys of a planned table from a query of the user's. */
  static Extract keys(Planned plan, Source source, Sql query) {
    Table logical = plan.layout().logical();
    List<SourceColumn> columns = source.describe(query);
    List<String> needed =
        logical.partitionKey().stream().map(column -> Name.fold(column.name())).toList();
    if (!columns.stream().map(SourceColumn::name).toList().containsAll(needed)) {
      throw Failure.mistake(
          "The --keys query must return "
              + String.join(", ", needed)
              + " for the table "
              + logical.name()
              + ". Select that, or choose other tables with --table.");
    }
    Table keys =
        new Table(
            logical.keyspace(),
            logical.name(),
            new Table.Columns(
                logical.partitionKey(), List.of(), Set.of(), List.of(), List.of(), List.of()),
            new Ttl.Never());
    Planner planner = new Planner(plan.mapping(), source, new Mistakes());
    Extract extract = new Extract(keys, List.of(planner.query(keys, Join.MAIN, query, columns)));
    planner.mistakes.refuseIfAny();
    return extract;
  }

  private List<Column> typed(List<SourceColumn> columns) {
    return columns.stream()
        .map(column -> chosenType(column).map(Map.Entry::getValue).orElse(column.asColumn()))
        .toList();
  }

  private Optional<Map.Entry<Name, Column>> chosenType(SourceColumn column) {
    return mapping.types().entrySet().stream()
        .filter(type -> type.getKey().text().equals(column.name()))
        .findFirst();
  }

  private Extract.Query query(Table logical, int id, Sql sql, List<SourceColumn> available) {
    Join join = new Join(logical);
    Set<Integer> identity = Arrays.stream(join.identityOf(id)).boxed().collect(Collectors.toSet());
    List<Conversion> conversions = new ArrayList<>();
    for (int cell : join.cellsOf(id)) {
      Column to = join.columns().get(cell);
      SourceColumn from =
          available.stream()
              .filter(column -> column.name().equals(Name.fold(to.name())))
              .findFirst()
              .orElseThrow();
      Conversion conversion =
          new Conversion(
              from,
              to,
              identity.contains(cell),
              cell < logical.partitionKey().size(),
              Name.texts(mapping.truncateToMillis()).contains(from.name()),
              source.settings().timeZone());
      check(conversion, sql.place());
      conversions.add(conversion);
    }
    return new Extract.Query(id, sql.text(), conversions);
  }

  private void check(Conversion conversion, Place query) {
    SourceColumn from = conversion.from();
    Place place = chosenType(from).map(type -> type.getKey().place()).orElse(query);
    Set<CqlType> choices = Conversion.choices(from.type());
    if (!choices.contains(conversion.to().type())) {
      mistakes.add(
          place.describe(
              "'"
                  + from.name()
                  + "' is "
                  + from.typeName()
                  + " in the source, which does not fit the table's "
                  + conversion.to().cqlType()
                  + ". It can be "
                  + choices.stream()
                      .filter(type -> type != CqlType.COUNTER)
                      .map(CqlType::cql)
                      .collect(joining(", "))
                  + "; or cast it in the query."));
    } else if (conversion.to().type() == CqlType.VECTOR
        && from.dimensions() > 0
        && from.dimensions() != conversion.to().dimensions()) {
      mistakes.add(
          place.describe(
              "'"
                  + from.name()
                  + "' has "
                  + from.dimensions()
                  + " dimensions in the source, which does not fit the table's "
                  + conversion.to().cqlType()
                  + "."));
    } else if (conversion.needsZone() && conversion.zone() == null) {
      mistakes.add(
          place.describe(
              "'"
                  + from.name()
                  + "' is a time with no zone. Set 'time-zone' under 'source' to the zone that it"
                  + " is in, such as UTC or Europe/Berlin."));
    }
    if (conversion.truncate() && from.natural() != CqlType.TIMESTAMP) {
      mistakes.add(
          mapping
              .truncateToMillis()
              .get(Name.texts(mapping.truncateToMillis()).indexOf(from.name()))
              .place()
              .describe(
                  "'" + from.name() + "' is no timestamp. Take it out of 'truncate-to-millis'."));
    }
  }
}
