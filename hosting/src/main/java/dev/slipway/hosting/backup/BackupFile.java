package dev.slipway.hosting.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.state.Format;
import dev.slipway.core.text.Sha256;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.keys.HubKeys;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.ByteString;
import okio.Okio;

/**
 * A backup as one gzipped file: a versioned header, then each key and each value. Every one of
 * those comes after its length, in four bytes.
 */
public final class BackupFile {
  private static final Format<Header> FORMAT = Format.of("hub-backup", Header.class);

  /** Far above the largest value that etcd takes. */
  private static final int LONGEST = 64 << 20;

  record Header(
      String taken,
      Backup.Source source,
      Map<String, String> keys,
      long revision,
      int entries,
      String sha256) {}

  private BackupFile() {}

  /** Writes it whole or not at all, for its owner alone, and reads it back. */
  public static void write(Path file, Backup backup) throws IOException {
    List<Snapshot.Entry> entries = backup.data().entries();
    Header header =
        new Header(
            backup.taken().toString(),
            backup.source(),
            backup.keys().files(),
            backup.data().revision(),
            entries.size(),
            digestOf(entries));
    AtomicFiles.write(
        file,
        out -> {
          try (BufferedSink sink = Okio.buffer(Okio.sink(new GZIPOutputStream(out, 1 << 16)))) {
            put(sink, ByteString.of(FORMAT.encode(header)));
            for (Snapshot.Entry entry : entries) {
              put(sink, ByteString.encodeUtf8(entry.key()));
              put(sink, entry.value());
            }
          }
        });
    if (!read(file).equals(backup)) {
      throw damaged(file, "it does not hold what was just written");
    }
  }

  /** Throws a {@link Failure} unless all of it is there and unchanged. */
  public static Backup read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw damaged(file, "it is a folder");
    }
    try (InputStream in = Files.newInputStream(file);
        BufferedSource source = Okio.buffer(Okio.source(new GZIPInputStream(in, 1 << 16)))) {
      Header header = FORMAT.decode(take(source).toByteArray(), file.toString());
      List<Snapshot.Entry> entries = new ArrayList<>();
      // To the very end, where gzip checks the header too.
      while (!source.exhausted()) {
        entries.add(new Snapshot.Entry(take(source).utf8(), take(source)));
      }
      if (entries.size() != header.entries || !digestOf(entries).equals(header.sha256)) {
        throw damaged(file, "its objects do not match their checksum");
      }
      return new Backup(
          Instant.parse(header.taken),
          header.source,
          new HubKeys(header.keys),
          new Snapshot(header.revision, entries));
    } catch (EOFException _) {
      throw damaged(file, "it ends too soon");
    } catch (ZipException | IllegalArgumentException | DateTimeParseException _) {
      throw damaged(file, "it is damaged, or is another kind of file");
    }
  }

  private static void put(BufferedSink sink, ByteString bytes) throws IOException {
    sink.writeInt(bytes.size()).write(bytes);
  }

  private static ByteString take(BufferedSource source) throws IOException {
    int length = source.readInt();
    if (length < 0 || length > LONGEST) {
      throw new ZipException("no such length");
    }
    return source.readByteString(length);
  }

  private static String digestOf(List<Snapshot.Entry> entries) {
    MessageDigest digest = Sha256.digester();
    for (Snapshot.Entry entry : entries) {
      digest.update((entry.key() + "\0" + entry.value().size() + "\0").getBytes(UTF_8));
      digest.update(entry.value().asByteBuffer());
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static Failure damaged(Path file, String how) {
    return new Failure(
        Finding.error(
            "backup-damaged",
            file.toString(),
            "This is no usable backup of a hub: " + how + ".",
            "Name a file that `slipway fleet backup` wrote, as it wrote it."));
  }
}
