package dev.ora2cass.run;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.ora2cass.config.Limits;
import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.Name;
import dev.ora2cass.config.SourceSettings;
import dev.ora2cass.history.CqlRecordStore;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.Table;
import dev.ora2cass.reconcile.TablePlan;
import dev.ora2cass.source.Slicer;
import dev.ora2cass.source.Slicing;
import dev.ora2cass.source.Source;
import dev.ora2cass.target.Catalog;
import dev.ora2cass.target.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Plans a run's tables, slices them, and lists the CQL that would create what is absent. */
final class Preparation {
  private static final Pattern SECRET = Pattern.compile("(?i)password|secret|token|key");

  private final Map<String, Planner.Planned> planned = new HashMap<>();
  private final Map<String, List<String>> cql = new LinkedHashMap<>();
  private final List<TablePlan> plans = new ArrayList<>();

  Preparation(Request request, Connections connections, List<Mapping> mappings) {
    Source source = connections.source();
    Catalog catalog = connections.catalog();
    Limits limits = request.pipeline().limits();
    List<Planner.Planned> tables = Planner.plan(mappings, source, catalog.keyspace(), catalog);
    String identity = source.identity();
    int maxRowBytes = catalog.maxRowBytes();
    for (Planner.Planned each : tables) {
      Table table = each.layout().stored();
      if ((request.keys() != null || request.seals()) && !catalog.has(table)) {
        throw Failure.mistake(
            request.seals()
                ? "Cannot seal " + table.cqlName() + ": it does not exist. Run 'migrate' first."
                : "Cannot use --keys on "
                    + table.cqlName()
                    + ": it does not exist. Run 'migrate' without --keys first.");
      }
      List<String> statements = new ArrayList<>();
      if (request.mode() != RunResult.Mode.VERIFY || request.seals()) {
        if (plans.isEmpty()) {
          statements.addAll(catalog.keyspaceCql());
          statements.addAll(CqlRecordStore.cql(catalog));
        }
        statements.addAll(catalog.tableCql(table, each.mapping().options()));
      }
      Slicing slicing =
          request.keys() == null
              ? Slicer.slice(source, each.extract(), limits, each.layout().copies())
              : Slicer.byKey(source, each.extract());
      planned.put(table.name(), each);
      cql.put(table.name(), statements);
      plans.add(
          new TablePlan(
              each.layout(),
              each.extract(),
              slicing,
              maxRowBytes,
              identity,
              signature(each, source.settings(), identity),
              TablePlan.FEW,
              limits.sourceConnections()));
    }
  }

  List<TablePlan> plans() {
    return plans;
  }

  Planner.Planned planned(TablePlan plan) {
    return requireNonNull(planned.get(plan.table().name()));
  }

  List<String> cql(TablePlan plan) {
    return requireNonNull(cql.get(plan.table().name()));
  }

  /** Tables can share a type. */
  List<String> cql() {
    return cql.values().stream().flatMap(List::stream).distinct().toList();
  }

  /** Of everything that decides what a slice stores. It is recorded, so no secret goes into it. */
  private static String signature(Planner.Planned planned, SourceSettings source, String identity) {
    Table table = planned.layout().stored();
    List<Object> parts =
        new ArrayList<>(
            List.of(
                identity,
                source.address(),
                source.oneSnapshot(),
                String.valueOf(source.timeZone()),
                table.ttl()));
    new TreeMap<>(source.properties())
        .forEach(
            (name, value) ->
                parts.add(SECRET.matcher(name).find() ? name : name + "=" + value.value()));
    parts.addAll(Schema.create(table, Map.of(), type -> false));
    planned.layout().lookups().forEach(lookup -> parts.add(Column.names(lookup)));
    planned.extract().queries().forEach(query -> parts.add(query.sql().replace("\r", "")));
    parts.add(Name.texts(planned.mapping().truncateToMillis()));
    return HexFormat.of().toHexDigits(Hashing.komihash5_0().hashCharsToLong(parts.toString()));
  }
}
