package dev.slipway.cluster.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever a file holds, it arrives as it is and nothing in it runs. */
class ShellTextTest {
  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "'",
            "\"",
            "\\",
            "$(touch ran)",
            "`touch ran`",
            "; touch ran",
            "$HOME",
            "\n",
            "\r\n",
            "\t",
            " ",
            "*",
            "&",
            "%s",
            "-n",
            "!",
            "#",
            "é中",
            "\1",
            "\177",
            "EOF",
            "a")
        .list()
        .ofMaxSize(14)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 60)
  void anyTextArrivesByteForByte(@ForAll("texts") String text) throws Exception {
    try (Bash bash = Bash.inNewFolder()) {
      String path = bash.path("it's new/$(touch ran)");
      NodeFile file = NodeFile.secret(path, text + Node.IP + text);

      bash.output(
          file.write(),
          file.probe(),
          "if "
              + NodeFile.secret(path, text + Node.IP + text + "\n").probe()
              + "; then exit 1; fi");

      assertThat(Files.readString(Path.of(path))).isEqualTo(text + "192.0.2.11" + text);
      assertThat(bash.folder().resolve("ran")).doesNotExist();
    }
  }

  /** Within double quotes, systemd undoes the same four escapes as a shell. */
  @Property(seed = "1", tries = 30)
  void anEnvironmentFileKeepsItsValues(@ForAll("texts") String text) throws Exception {
    try (Bash bash = Bash.inNewFolder()) {
      assertThat(bash.output(Service.environment(Map.of("VALUE", text)), "printf %s \"$VALUE\""))
          .isEqualTo(text);
    }
  }

  @Property(seed = "1", tries = 30)
  void aBlockComesAndGoesWithoutTouchingOtherLines(
      @ForAll("texts") String theirs, @ForAll("texts") String ours) throws Exception {
    try (Bash bash = Bash.inNewFolder()) {
      Path hosts = Files.writeString(bash.folder().resolve("hosts"), theirs + "\n");
      String functions = Sh.resource("block.sh");
      String block = Sh.quote("x" + ours);

      bash.output(
          functions,
          "write_block hosts old",
          "write_block hosts " + block,
          "block_is hosts " + block);
      assertThat(Files.readString(hosts))
          .isEqualTo("# slipway BEGIN\nx" + ours + "\n# slipway END\n" + theirs + "\n");

      bash.output(functions, "write_block hosts ''");
      assertThat(Files.readString(hosts)).isEqualTo(theirs + "\n");
    }
  }
}
