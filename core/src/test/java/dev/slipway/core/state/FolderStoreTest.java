package dev.slipway.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class FolderStoreTest {
  record Note(String text, int count) {}

  private static final Format<Note> NOTE = Format.of("note", Note.class);
  private static final String VERSION_1 =
      """
      {"format": "note", "version": 1, "data": {"text": "kept", "count": 2}}
      """;

  @TempDir Path folder;
  private FolderStore store;

  @BeforeEach
  void open() {
    store = new FolderStore(folder.resolve("home"));
  }

  private String mode(String path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(path)));
  }

  @Test
  void keepsValuesPrivately() throws IOException {
    assertThat(store.read("a/b")).isEmpty();
    assertThat(store.list("")).isEmpty();
    store.write("a/b", new byte[] {1});
    store.write("a/b", new byte[] {2});
    store.write("c", new byte[0]);
    store.lock("l", "test").close();

    assertThat(store.read("a/b").orElseThrow()).containsExactly(2);
    assertThat(store.list("")).containsExactly("a/b", "c");
    assertThat(store.list("a")).containsExactly("a/b");
    assertThat(List.of(mode("home"), mode("home/a"), mode("home/a/b")))
        .containsExactly("rwx------", "rwx------", "rw-------");
  }

  @Test
  void deletesAllBelowAKeyButNotThroughLinks() throws IOException {
    store.write("a/b/c", new byte[0]);
    store.write("other/d", new byte[0]);
    Files.createSymbolicLink(store.path("a/link"), store.path("other"));

    store.delete("a");
    store.delete("a");
    assertThat(store.list("")).containsExactly("other/d");
  }

  @Test
  void aWriteThatFailsLeavesTheOldValueAlone() {
    store.write("a", new byte[] {1});
    AtomicFiles.Content broken =
        out -> {
          out.write(2);
          throw new IOException("disk full");
        };

    assertThatThrownBy(() -> AtomicFiles.write(store.path("a"), broken)).hasMessage("disk full");
    assertThat(store.read("a").orElseThrow()).containsExactly(1);
    assertThat(folder.resolve("home").toFile().list()).containsExactly("a");
  }

  @Test
  void whatCannotBeReadIsNotAbsent() {
    store.write("a/b", new byte[0]);
    assertThatThrownBy(() -> store.read("a")).hasMessageStartingWith("Cannot read");
    assertThatThrownBy(() -> store.write("a/b/c", new byte[0])).hasMessageContaining("in the way");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "a/../b", "/a", "a/", ".locks/l"})
  void keysStayInside(String key) {
    assertThatThrownBy(() -> store.path(key)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void readsWritesAndUpgradesTheFirstVersion() {
    store.save("new", NOTE, new Note("kept", 2));
    store.write("old", VERSION_1.getBytes(UTF_8));
    Format<Note> second =
        new Format<>("note", Note.class, List.of(data -> ((ObjectNode) data).put("count", 3)));

    assertThat(Json.parse(store.read("new").orElseThrow())).isEqualTo(Json.parse(VERSION_1));
    assertThat(store.load("old", NOTE)).contains(new Note("kept", 2));
    assertThat(store.load("old", second)).contains(new Note("kept", 3));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"format": "note", "version": 2, "data": {}} | state-newer
          {"format": "other", "version": 1, "data": {}} | state-damaged
          {"format": "note", "version": 1} | state-damaged
          {"format": "note", "version": 1, "data": {"count": "hunter2"}} | state-damaged
          {"format": hunter2 | state-damaged
          '' | state-damaged
          """)
  void neverReplacesADocumentThatItCannotRead(String stored, String code) {
    store.write("note", stored.getBytes(UTF_8));

    assertThatThrownBy(() -> store.save("note", NOTE, new Note("", 0)))
        .hasMessageNotContaining("hunter2")
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.findings().getFirst().code()).isEqualTo(code));
    assertThat(store.path("note")).hasContent(stored);
  }

  @Test
  void aLockExcludesItsOwnProcessToo() {
    try (var _ = store.lock("l", "slipway up")) {
      assertThatThrownBy(() -> store.lock("l", "again")).hasMessageContaining("by slipway up");
    }
    store.lock("l", "again").close();
  }

  @Test
  void aLockNamesItsHolderAndDiesWithIt() throws Exception {
    Process holder =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                folder.resolve("home").toString())
            .start();
    try {
      assertThat(holder.inputReader(UTF_8).lines().anyMatch("locked"::equals)).isTrue();
      assertThatThrownBy(() -> store.lock("l", "test"))
          .hasMessageContaining("by slipway up (process " + holder.pid());
    } finally {
      holder.destroyForcibly().waitFor();
    }
    store.lock("l", "test").close();
  }

  /** Holds a lock until it is killed, or its parent goes. */
  static final class Holder {
    private Holder() {}

    static void main(String[] args) throws IOException {
      try (var _ = new FolderStore(Path.of(args[0])).lock("l", "slipway up")) {
        System.out.println("locked");
        System.in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }
}
