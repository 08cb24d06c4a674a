package dev.slipway.hosting.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.state.Folders;
import dev.slipway.localfleet.LocalHub;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An etcd member's data folder, made to count on from a high revision.
 *
 * <p>A client that outlives a restore resumes its watch from the last revision that it saw. If the
 * new etcd is behind that, the client hears nothing, and no error either. If that revision has been
 * compacted away, the client is told to list afresh. No call raises etcd's revision by more than
 * one, but an etcd that starts never counts below its last compaction. So it gets a database that
 * holds nothing but the note of one.
 */
public final class DataFolder {
  private static final long MARGIN = 1_000_000_000;

  /** Far more than any etcd writes. */
  private static final long REVISIONS_A_MILLISECOND = 100;

  // The layout of a bbolt file: two meta pages, the free list, the buckets, and the one bucket.
  private static final int PAGE = 4096;
  private static final int FREE_LIST = 2;
  private static final int BUCKETS = 3;
  private static final int BUCKET = 4;
  private static final int PAGES = 5;
  private static final int HEADER = 16;

  private DataFolder() {}

  /** Beyond all that the hub reached after its backup, also in an earlier restore of that. */
  public static long revisionAfter(long backedUp, Instant now) {
    return Math.max(backedUp + MARGIN, now.toEpochMilli() * REVISIONS_A_MILLISECOND);
  }

  /**
   * Makes the folder anew, and keeps what it held beside it. Asked for the same revision again, it
   * does nothing.
   */
  public static void startAt(Path folder, long revision) throws IOException {
    String mark = "started-at-" + revision;
    if (Files.exists(folder.resolve(mark))) {
      return;
    }
    setAside(folder);
    AtomicFiles.write(folder.resolve("member/snap/db"), out -> out.write(database(revision)));
    AtomicFiles.writeText(folder.resolve(mark), "");
  }

  /** Deletes the folder and all that was kept beside it, and tells whether they are gone. */
  public static boolean erase(Path folder) throws IOException {
    versionsOf(folder).stream()
        .filter(version -> Files.exists(version.resolve("member")))
        .forEach(Folders::remove);
    return versionsOf(folder).stream()
        .noneMatch(version -> Files.exists(version.resolve("member")));
  }

  private static List<Path> versionsOf(Path folder) throws IOException {
    String name = String.valueOf(folder.getFileName());
    try (Stream<Path> all = Files.list(folder.toAbsolutePath().resolveSibling("."))) {
      return all.filter(
              it ->
                  String.valueOf(it.getFileName()).matches(Pattern.quote(name) + "(\\.before-.*)?"))
          .toList();
    }
  }

  /** Whether a member has run from it. etcd goes by the same sign. */
  static boolean hasLog(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("member/wal"))) {
      return files.anyMatch(file -> file.toString().endsWith(".wal"));
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  /** Under a new name each time, so that no rerun replaces what an earlier one kept. */
  static void setAside(Path folder) throws IOException {
    if (Files.exists(folder)) {
      Files.move(folder, LocalHub.asideOf(folder), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private static byte[] database(long revision) {
    ByteBuffer file = ByteBuffer.allocate(PAGES * PAGE).order(ByteOrder.LITTLE_ENDIAN);
    for (int meta = 0; meta < 2; meta++) {
      page(file, meta, 0x04, 0).putInt(0xED0CDAED).putInt(2).putInt(PAGE).putInt(0);
      file.putLong(BUCKETS).putLong(0).putLong(FREE_LIST).putLong(PAGES).putLong(meta);
      file.putLong(checksum(file.array(), meta * PAGE + HEADER, file.position()));
    }
    page(file, FREE_LIST, 0x10, 0);
    leaf(
        file,
        BUCKETS,
        "meta",
        ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN).putLong(BUCKET).array());
    leaf(
        file,
        BUCKET,
        "finishedCompactRev",
        ByteBuffer.allocate(17).putLong(revision).put((byte) '_').array());
    return file.array();
  }

  private static ByteBuffer page(ByteBuffer file, int number, int kind, int elements) {
    return file.position(number * PAGE)
        .putLong(number)
        .putShort((short) kind)
        .putShort((short) elements)
        .putInt(0);
  }

  private static void leaf(ByteBuffer file, int number, String key, byte[] value) {
    page(file, number, 0x02, 1)
        .putInt(number == BUCKETS ? 1 : 0)
        .putInt(HEADER)
        .putInt(key.length())
        .putInt(value.length)
        .put(key.getBytes(UTF_8))
        .put(value);
  }

  /** FNV-1a, of 64 bits. */
  private static long checksum(byte[] bytes, int from, int to) {
    long hash = 0xcbf29ce484222325L;
    for (int i = from; i < to; i++) {
      hash = (hash ^ (bytes[i] & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }
}
