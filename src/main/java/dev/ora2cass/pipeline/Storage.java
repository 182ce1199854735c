package dev.ora2cass.pipeline;

import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Frames;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;

/** Where tasks leave files for each other. A file is written once. */
public interface Storage {
  OutputStream create(String name);

  InputStream open(String name);

  default <T> Cursor<T> frames(String name, Function<byte[], T> decode) {
    return Frames.read(open(name), decode);
  }
}
