package dev.ora2cass.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ora2cass.config.Limits;
import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Progress;
import dev.ora2cass.model.Relation;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Folder;
import dev.ora2cass.pipeline.Job;
import dev.ora2cass.pipeline.Leftovers;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Runner;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.target.TokenRange;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a table as a file for each relation. A file gets its name only when all are whole. */
public final class Export {
  private static final int RANGES_PER_LANE = 2;

  private final Folder folder;
  private final Format format;
  private final boolean overwrite;
  private final Runner runner;
  private volatile @Nullable Job job;

  public Export(Folder folder, Format format, boolean overwrite, Runner runner) {
    this.folder = folder;
    this.format = format;
    this.overwrite = overwrite;
    this.runner = runner;
  }

  /** Returns the files' paths, the master's first. */
  public List<String> run(PipelineFile pipeline, String tableName, Progress progress) {
    Mapping mapping = pipeline.mappings(List.of(tableName)).get(0);
    Limits limits = pipeline.limits();
    try (Target target = new Target(pipeline, progress)) {
      Layout layout = target.layout(mapping);
      List<Relation> relations = layout.logical().relations();
      runner.checkOptions();
      Folder work = Job.workFolder(folder);
      work.checkWritable();
      Leftovers.claim(work);
      try {
        checkNames(relations);
        target.mentionLeftOut(layout);
        Job running =
            new Job(null, Snapshot.NOW, pipeline.target(), target.keyspace(), limits, null, work);
        job = running;
        Outcome parts = scan(running, layout);
        relations.forEach(relation -> assemble(relation, parts.files(relation.name()), work));
        running.stopped().ifPresent(Export::stop);
        checkNames(relations);
        for (int i = relations.size() - 1; i >= 0; i--) {
          work.move(fileName(relations.get(i)), folder);
        }
      } finally {
        job = null;
        Leftovers.release(work);
      }
      return relations.stream().map(relation -> folder.pathOf(fileName(relation))).toList();
    }
  }

  /** Asks the export to stop and clear up. Returns whether it has anything to clear up. */
  public boolean interrupt() {
    Job running = job;
    if (running != null) {
      running.stop(Failure.interrupted());
    }
    return running != null;
  }

  /** A pivot's name can hold anything, a slash included. */
  private String fileName(Relation relation) {
    return URLEncoder.encode(relation.name(), UTF_8) + "." + format.extension();
  }

  private void checkNames(List<Relation> relations) {
    List<String> names = relations.stream().map(this::fileName).toList();
    for (String name : names) {
      if (Collections.frequency(names, name) > 1) {
        throw Failure.mistake("Two relations would both be " + name + ". Rename the pivot.");
      }
      if (!overwrite && folder.has(name)) {
        throw Failure.mistake(
            folder.pathOf(name) + " exists. Choose another --out, or add --overwrite.");
      }
    }
  }

  private Outcome scan(Job running, Layout layout) {
    List<ExportRange> tasks =
        TokenRange.split(RANGES_PER_LANE * running.limits().sourceConnections()).stream()
            .map(range -> new ExportRange(layout, range, format))
            .toList();
    Outcome parts = new Outcome();
    runner
        .run(running, "Exporting", 0, tasks, (task, outcome) -> parts.add(outcome))
        .ifPresent(Export::stop);
    return parts;
  }

  private static void stop(Failure reason) {
    throw new Failure(
        reason.kind(),
        reason.getMessage()
            + "\nNo file was written."
            + (reason.kind().canPass() ? " Running it again is safe." : ""));
  }

  private void assemble(Relation relation, List<String> parts, Folder work) {
    try (OutputStream file = work.create(fileName(relation))) {
      Writer text = new BufferedWriter(new OutputStreamWriter(file, UTF_8));
      if (format.isAligned()) {
        format.write(relation, frames(work, parts, Tuple::fromBytes), text);
        return;
      }
      format.write(relation, Cursor.over(List.of()), text); // The heading.
      for (Cursor<byte[]> frames = frames(work, parts, bytes -> bytes); frames.hasNext(); ) {
        file.write(frames.next());
      }
    } catch (IOException e) {
      throw Failure.stopped(
          "Cannot write " + folder.pathOf(fileName(relation)) + ": " + e.getMessage(), e);
    }
  }

  private static <T> Cursor<T> frames(Folder work, List<String> parts, Function<byte[], T> decode) {
    Iterator<String> names = parts.iterator();
    return new Cursor<>(
        new Supplier<@Nullable T>() {
          private Cursor<T> part = Cursor.over(List.of());

          @Override
          public @Nullable T get() {
            while (!part.hasNext() && names.hasNext()) {
              part = work.frames(names.next(), decode);
            }
            return part.hasNext() ? part.next() : null;
          }
        });
  }
}
