package dev.ora2cass.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ora2cass.config.Limits;
import dev.ora2cass.config.SourceSettings;
import dev.ora2cass.config.TargetSettings;
import dev.ora2cass.history.Lease;
import dev.ora2cass.model.Failure;
import dev.ora2cass.source.Snapshot;
import java.io.Serializable;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What every task of a command shares.
 *
 * @param source null for a command that reads only the target
 * @param holder the run whose lease its writes need; null if it writes to no table
 * @param work where tasks leave their results, which the launcher and every worker must reach
 */
public record Job(
    @Nullable SourceSettings source,
    Snapshot snapshot,
    TargetSettings target,
    String keyspace,
    Limits limits,
    Lease.@Nullable Holder holder,
    Folder work)
    implements Serializable {
  private static final String STOP = "stop";
  private static final String OPEN = "open";

  static final String SHARE_THE_FOLDER =
      "On a cluster, give --report (or --out) a folder that the launcher and every worker share.";

  /** A folder of the command's own inside {@code folder}, which it deletes when it ends. */
  public static Folder workFolder(Folder folder) {
    return folder.child(".work-" + UUID.randomUUID());
  }

  /** The launcher leaves a mark, by which workers know that they see the same folder. */
  void open() {
    work.write(OPEN, new byte[0]);
  }

  /** A worker that could not report its work must not do any. */
  void checkShared() {
    if (!work.has(OPEN)) {
      throw new Failure(
          Failure.Kind.UNREACHABLE, "A worker cannot see " + work.path() + ". " + SHARE_THE_FOLDER);
    }
  }

  /** Asks every worker to stop soon. The first reason stands. */
  public void stop(Failure reason) {
    stop(STOP, reason);
  }

  /** The same, for the tasks of one table. */
  void stopTable(String table, Failure reason) {
    stop(STOP + "-" + table, reason);
  }

  private void stop(String file, Failure reason) {
    if (stopped(file).isEmpty()) {
      work.write(file, (reason.kind() + " " + reason.getMessage()).getBytes(UTF_8));
    }
  }

  public Optional<Failure> stopped() {
    return stopped(STOP);
  }

  Optional<Failure> stoppedTable(String table) {
    return stopped(STOP + "-" + table);
  }

  private Optional<Failure> stopped(String file) {
    return work.read(file)
        .map(reason -> new String(reason, UTF_8).split(" ", 2))
        .map(words -> new Failure(Failure.Kind.valueOf(words[0]), words[1]));
  }
}
