package dev.ora2cass.target;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import dev.ora2cass.config.Keyspace;
import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.Name;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the target keyspace holds, and the way to add to it. */
public final class Catalog {
  private static final int DEFAULT_MUTATION_BYTES = 16 << 20;
  private static final Pattern SIZE = Pattern.compile("(\\d{1,12})(B|KiB|MiB|GiB)");

  private final Cluster cluster;
  private final Keyspace wanted;

  public Catalog(Cluster cluster, Keyspace wanted) {
    this.cluster = cluster;
    this.wanted = wanted;
  }

  /** The one with exactly this name or, failing that, with this name in another case. */
  static <T> Optional<T> find(Map<CqlIdentifier, T> named, String name) {
    return Optional.ofNullable(named.get(CqlIdentifier.fromInternal(name)))
        .or(
            () ->
                named.entrySet().stream()
                    .filter(entry -> Name.fold(entry.getKey().asInternal()).equals(Name.fold(name)))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  /** A table option that is a number of seconds; 0 if the server does not give it. */
  static long seconds(TableMetadata table, String option) {
    return table.getOptions().get(CqlIdentifier.fromInternal(option)) instanceof Number number
        ? number.longValue()
        : 0;
  }

  static Map<String, Long> nodesByDatacenter(CqlSession session) {
    return session.getMetadata().getNodes().values().stream()
        .map(Node::getDatacenter)
        .filter(Objects::nonNull)
        .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
  }

  Optional<KeyspaceMetadata> metadata() {
    return find(cluster.session().getMetadata().getKeyspaces(), wanted.name());
  }

  /** The keyspace's name: as it exists, or else in lower case. */
  public String keyspace() {
    return metadata()
        .map(keyspace -> keyspace.getName().asInternal())
        .orElse(Name.fold(wanted.name()));
  }

  Optional<TableMetadata> table(String name) {
    return metadata().flatMap(keyspace -> find(keyspace.getTables(), name));
  }

  Optional<UserDefinedType> type(String name) {
    return metadata().flatMap(keyspace -> find(keyspace.getUserDefinedTypes(), name));
  }

  /** A table's name: as it exists, or else in lower case. */
  public String tableName(String name) {
    return table(name).map(existing -> existing.getName().asInternal()).orElse(Name.fold(name));
  }

  public boolean has(String table) {
    return table(table).isPresent();
  }

  public boolean has(Table table) {
    return has(table.name());
  }

  /**
   * The table with the names and types of what exists. What does not fit goes to {@code misfit}.
   */
  public Table adopt(Table table, Mapping mapping, Consumer<String> misfit) {
    return new Fit(this, table, mapping).adopt(misfit);
  }

  /** A mapping's layout, from the target alone. It has every column whose type is supported. */
  public Layout discover(Mapping mapping) {
    TableMetadata existing =
        table(mapping.table().text())
            .orElseThrow(
                () ->
                    Failure.mistake(
                        "The table "
                            + keyspace()
                            + "."
                            + mapping.table().text()
                            + " does not exist. Run 'migrate' first."));
    return Layout.of(
        mapping,
        adopt(
            Discovery.table(mapping, existing),
            mapping,
            misfit -> {
              throw Failure.mistake(misfit);
            }));
  }

  /** The existing table's columns that {@code read} lacks, each with its type. */
  public List<String> columnsBeyond(Table read) {
    List<String> known = new ArrayList<>(Column.names(read.statics()));
    known.addAll(Column.names(read.rows().columns()));
    read.pivots().forEach(pivot -> known.add(pivot.name()));
    return table(read.name()).orElseThrow().getColumns().values().stream()
        .filter(column -> !known.contains(column.getName().asInternal()))
        .map(column -> column.getName().asCql(true) + " " + column.getType().asCql(true, true))
        .toList();
  }

  /** The statement that creates the keyspace, unless it exists. */
  public List<String> keyspaceCql() {
    if (metadata().isPresent()) {
      return List.of();
    }
    Map<String, Long> nodes = nodesByDatacenter(cluster.session());
    if (wanted.replication().isEmpty()) {
      throw wanted
          .place()
          .mistake(
              "the keyspace '"
                  + wanted.name()
                  + "' does not exist. Create it, or give 'replication' under 'target', as in"
                  + " replication: "
                  + nodes.entrySet().stream()
                      .map(each -> each.getKey() + ": " + Math.min(3, each.getValue()))
                      .collect(joining(", ", "{", "}"))
                  + ".");
    }
    wanted
        .replication()
        .forEach(
            (datacenter, replicas) -> {
              Long count = nodes.get(datacenter);
              if (count == null) {
                throw wanted
                    .place()
                    .mistake(
                        "'replication' names the datacenter '"
                            + datacenter
                            + "', which the cluster does not have. "
                            + Name.suggest(datacenter, nodes.keySet()));
              }
              if (replicas > count) {
                throw wanted
                    .place()
                    .mistake(
                        "'replication' asks for "
                            + replicas
                            + " replicas in "
                            + datacenter
                            + ", which has "
                            + count
                            + " node(s). Ask for no more than that.");
              }
            });
    return List.of(Schema.createKeyspace(keyspace(), wanted.replication()));
  }

  /** The statements that create a table and its types, unless they exist. */
  public List<String> tableCql(Table table, Map<String, String> options) {
    return has(table) ? List.of() : Schema.create(table, options, name -> type(name).isPresent());
  }

  /** Runs statements one at a time on one node, as schema changes must be. */
  public void create(List<String> statements) {
    if (statements.isEmpty()) {
      return;
    }
    CqlSession session = cluster.session();
    session.setSchemaMetadataEnabled(false);
    try {
      Node node = null;
      for (String cql : statements) {
        String action = "run " + cql.lines().findFirst().orElseThrow().replace(" (", "");
        ExecutionInfo done =
            cluster
                .execute(action, SimpleStatement.newInstance(cql).setNode(node))
                .getExecutionInfo();
        node = done.getCoordinator();
        if (!done.isSchemaInAgreement()) {
          throw Failure.stopped(
              "Cannot "
                  + action
                  + ": the nodes do not agree on the schema. See 'nodetool describecluster', and"
                  + " run again.");
        }
      }
    } catch (Failure e) {
      throw e.getCause() instanceof QueryValidationException && e.kind() != Failure.Kind.DENIED
          ? Failure.mistake(e.getMessage())
          : e;
    } finally {
      session.setSchemaMetadataEnabled(null);
    }
    Retries.call("read the schema", session::refreshSchema);
  }

  /** The most data that one row can hold, leaving room for the rest of its batch. */
  public int maxRowBytes() {
    long limit =
        cluster
            .queryIfAllowed(
                "read the server's limits",
                "SELECT value FROM system_views.settings WHERE name IN ('max_mutation_size',"
                    + " 'native_transport_max_frame_size', 'native_transport_max_message_size')")
            .orElse(List.of())
            .stream()
            .map(row -> SIZE.matcher(String.valueOf(row.getString(0))))
            .filter(Matcher::matches)
            .mapToLong(
                size ->
                    Long.parseLong(size.group(1)) << (10 * "BKMG".indexOf(size.group(2).charAt(0))))
            .min()
            .orElse(DEFAULT_MUTATION_BYTES);
    return (int) Math.min(Math.min(limit - limit / 64, 1 << 28), cluster.settings().rowBytes());
  }

  /** The GRANTs that the user lacks to migrate into these tables. */
  public List<String> missingGrants(List<String> tables) {
    return Permissions.missing(cluster, this, tables);
  }
}
