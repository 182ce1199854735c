package dev.ora2cass.reconcile;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** A Java agent under which the program's own classes read a clock that is an hour fast. */
public final class FastClock {
  private static final String SELF = "dev/ora2cass/reconcile/FastClock";
  private static final Set<String> CLOCKS =
      Set.of(
          "java/lang/System.currentTimeMillis()J",
          "java/time/Instant.now()Ljava/time/Instant;",
          "java/time/Clock.systemUTC()Ljava/time/Clock;");

  private FastClock() {}

  /** The JVM flag that installs it. */
  static String flag(Path folder) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", FastClock.class.getName());
    Path jar = folder.resolve("fast-clock.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return "-javaagent:" + jar;
  }

  public static Clock systemUTC() {
    return Clock.offset(Clock.systemUTC(), Duration.ofHours(1));
  }

  public static Instant now() {
    return systemUTC().instant();
  }

  public static long currentTimeMillis() {
    return systemUTC().millis();
  }

  public static void premain(String unused, Instrumentation instrumentation) {
    instrumentation.addTransformer(
        new ClassFileTransformer() {
          @Override
          public byte[] transform(
              ClassLoader loader, String name, Class<?> old, ProtectionDomain in, byte[] code) {
            if (name == null || !name.startsWith("dev/ora2cass/") || name.startsWith(SELF)) {
              return null;
            }
            ClassWriter writer = new ClassWriter(0);
            new ClassReader(code).accept(new Redirect(writer), 0);
            return writer.toByteArray();
          }
        });
  }

  /** Sends each call of a clock to the method of the same name here. */
  private static final class Redirect extends ClassVisitor {
    Redirect(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String method, String descriptor, String signature, String[] exceptions) {
      return new MethodVisitor(
          api, super.visitMethod(access, method, descriptor, signature, exceptions)) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String name, String type, boolean ofInterface) {
          String to = CLOCKS.contains(owner + "." + name + type) ? SELF : owner;
          super.visitMethodInsn(opcode, to, name, type, ofInterface);
        }
      };
    }
  }
}
