package dev.ora2cass.run;

import dev.ora2cass.config.Keyspace;
import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.Mistakes;
import dev.ora2cass.config.Name;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.history.CqlRecordStore;
import dev.ora2cass.model.Exit;
import dev.ora2cass.model.Failure;
import dev.ora2cass.source.Source;
import dev.ora2cass.target.Catalog;
import dev.ora2cass.target.Cluster;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@code check} command: all that would stop {@code migrate} before its first row. One side is
 * checked even if the other cannot be reached.
 */
public final class Check {
  private final Mistakes problems = new Mistakes();
  private final Set<String> toCreate = new LinkedHashSet<>();
  private final List<String> targetGrants = new ArrayList<>();
  private boolean unreachable;

  private Check() {}

  public static Exit run(PipelineFile pipeline, List<String> tables, PrintWriter out) {
    Check check = new Check();
    int count = check.examine(pipeline, tables);
    if (check.problems.messages().isEmpty()) {
      out.println("No problems in " + count + (count == 1 ? " mapping." : " mappings."));
      print("'migrate' will first run:", List.copyOf(check.toCreate), out);
      return Exit.DONE;
    }
    check.printProblems(out);
    return check.unreachable ? Exit.STOPPED : Exit.MISTAKE;
  }

  private int examine(PipelineFile pipeline, List<String> tables) {
    List<Mapping> mappings =
        problems.attempt(() -> pipeline.mappings(tables, problems)).orElse(List.of());
    problems.attempt(pipeline::limits);
    Optional<Keyspace> keyspace = problems.attempt(pipeline::keyspace);
    String name = keyspace.map(Keyspace::name).map(Name::fold).orElse("unknown");
    try (Source source = connect(() -> Source.connect(pipeline.source()));
        Cluster cluster = connect(() -> Cluster.connect(pipeline.target(), name))) {
      Catalog catalog =
          cluster == null || keyspace.isEmpty() ? null : new Catalog(cluster, keyspace.get());
      List<Planner.Planned> plans = List.of();
      if (source != null) {
        checkSnapshot(source);
        plans =
            Planner.plan(
                mappings, source, catalog == null ? name : catalog.keyspace(), catalog, problems);
      }
      if (catalog != null) {
        checkTarget(catalog, mappings, plans);
      }
    }
    return mappings.size();
  }

  private <T> @Nullable T connect(Supplier<T> connection) {
    try {
      return connection.get();
    } catch (Failure e) {
      unreachable |= e.exit() == Exit.STOPPED;
      problems.add(e);
      return null;
    }
  }

  private void checkSnapshot(Source source) {
    try {
      source.snapshot();
    } catch (Failure e) {
      problems.add(e);
    }
  }

  private void checkTarget(Catalog catalog, List<Mapping> mappings, List<Planner.Planned> plans) {
    problems.attempt(catalog::keyspaceCql).ifPresent(toCreate::addAll);
    toCreate.addAll(CqlRecordStore.cql(catalog));
    plans.forEach(
        plan ->
            toCreate.addAll(catalog.tableCql(plan.layout().stored(), plan.mapping().options())));
    targetGrants.addAll(
        catalog.missingGrants(mappings.stream().map(mapping -> mapping.table().text()).toList()));
    if (!targetGrants.isEmpty()) {
      problems.add("The Cassandra user lacks permissions that 'migrate' needs.");
    }
  }

  private void printProblems(PrintWriter out) {

    for (String problem : problems.messages()) {
      String lead = "- ";
      for (String line : problem.lines().toList()) {

        out.println(lead + line);
        lead = "  ";
      }
    }
    print("For the source's DBA:", problems.grants(), out);
    print("For Cassandra's administrator:", targetGrants, out);
  }

  private static void print(String heading, List<String> statements, PrintWriter out) {
    if (!statements.isEmpty()) {
      out.println();
      out.println(heading);
      statements.forEach(out::println);
    }
  }
}
