package dev.ora2cass.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ora2cass.layout.Layout;
import dev.ora2cass.layout.Unfold;
import dev.ora2cass.model.Column;
import dev.ora2cass.model.Relation;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Parts;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.target.TokenRange;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes the rows of a token range as a part for each relation, named by the relation. A part holds
 * finished text or, where rows cannot be written apart, the tuples.
 */
record ExportRange(Layout layout, TokenRange range, Format format) implements Task {
  private static final int FRAME_BYTES = 1 << 16;

  @Override
  public Outcome run(TaskContext context) {
    Outcome outcome = new Outcome();
    List<Relation> relations = layout.logical().relations();
    try (Parts parts = new Parts(context.work(), outcome)) {
      if (format.isAligned()) {
        scan(context, tuple -> parts.add(relations.get(tuple.relation()).name(), tuple.toBytes()));
      } else {
        List<Part> texts =
            relations.stream().map(relation -> new Part(relation, parts, format)).toList();
        scan(context, tuple -> texts.get(tuple.relation()).add(tuple));
        texts.forEach(Part::finish);
      }
    }
    return outcome;
  }

  private void scan(TaskContext context, Consumer<Tuple> out) {
    context
        .target(layout.stored())
        .scan(
            range,
            Unfold.Detail.VALUES,
            copy -> {
              if (copy.isLeaf()) {
                context.tick();
              }
              if (layout.isFirstCopy(copy)) {
                out.accept(layout.gather(copy));
              }
            });
  }

  /** One relation's text, in frames. */
  private static final class Part extends OutputStream {
    private final Relation relation;
    private final Parts parts;
    private final Writer text =
        new BufferedWriter(
            new OutputStreamWriter(new BufferedOutputStream(this, FRAME_BYTES), UTF_8));
    private final RowWriter rows;

    Part(Relation relation, Parts parts, Format format) {
      this.relation = relation;
      this.parts = parts;
      try {
        rows = format.writer(Column.names(relation.columns()), text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void add(Tuple tuple) {
      try {
        rows.row(Format.values(relation, tuple));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void finish() {
      try {
        rows.finish();
        text.flush();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
      parts.add(relation.name(), Arrays.copyOfRange(bytes, from, from + length));
    }
  }
}
