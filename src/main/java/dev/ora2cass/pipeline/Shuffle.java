package dev.ora2cass.pipeline;

import static java.util.Objects.requireNonNull;

import dev.ora2cass.model.Packed;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Passes frames from the tasks of one stage to the shards of the next. Each task writes one file,
 * in blocks that are marked with their shard, and a reader skips the blocks of the others.
 */
public final class Shuffle implements AutoCloseable {
  private static final int MOST_HELD = 1 << 20;
  private static final int END = -1;

  private final Storage work;
  private final List<String> files;
  private final Map<Integer, List<byte[]>> held = new TreeMap<>();
  private int heldBytes;
  private @Nullable DataOutputStream out;

  /** The file's name is added to {@code files}, unless nothing is written. */
  public Shuffle(Storage work, List<String> files) {
    this.work = work;
    this.files = files;
  }

  public void add(int shard, byte[] frame) {
    held.computeIfAbsent(shard, unused -> new ArrayList<>()).add(frame);
    heldBytes += frame.length;
    if (heldBytes > MOST_HELD) {
      flush(false);
    }
  }

  @Override
  public void close() {
    flush(true);
  }

  private void flush(boolean last) {
    if (out == null) {
      if (held.isEmpty()) {
        return;
      }
      files.add(UUID.randomUUID().toString());
      out = new DataOutputStream(work.create(files.get(files.size() - 1)));
    }
    try {
      for (Map.Entry<Integer, List<byte[]>> shard : held.entrySet()) {
        int size = shard.getValue().stream().mapToInt(frame -> Integer.BYTES + frame.length).sum();
        ByteBuffer block =
            ByteBuffer.allocate(2 * Integer.BYTES + size).putInt(shard.getKey()).putInt(size);
        shard.getValue().forEach(frame -> block.putInt(frame.length).put(frame));
        out.write(block.array());
      }
      held.clear();
      heldBytes = 0;
      if (last) {
        out.writeInt(END);
        out.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the frames of the chosen shards, each shard's in the order that they were added. */
  public static void read(
      Storage work, List<String> files, IntPredicate shards, Consumer<ByteBuffer> out) {
    for (String file : files) {
      try (DataInputStream in = new DataInputStream(work.open(file))) {
        for (int shard = in.readInt(); shard != END; shard = in.readInt()) {
          int size = in.readInt();
          if (!shards.test(shard)) {
            in.skipNBytes(size);
            continue;
          }
          ByteBuffer block = ByteBuffer.allocate(size);
          in.readFully(block.array());
          while (block.hasRemaining()) {
            out.accept(requireNonNull(Packed.next(block)));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
