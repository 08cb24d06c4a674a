package dev.slipway.cluster.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.spec.HostSetup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipe's shell, run for real wherever a folder can stand in for the host. */
class NodeScriptsTest {
  @TempDir Path folder;

  private Bash bash() {
    return new Bash(folder);
  }

  @Test
  void aSecretThatOthersCanReadIsWrittenAgain() throws Exception {
    NodeFile key = NodeFile.secret(bash().path("key"), "secret");
    Path file = Files.writeString(Path.of(key.path()), "secret");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(bash().holds(key.probe())).isFalse();

    bash().output(key.write());

    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aScriptRunsOnceAndAgainWhenAMaterialChanges() throws Exception {
    String code =
        "cat 'a b/$(c)' >>%1$s; echo \" $NODE_NAME\" >>%1$s"
            .formatted(Sh.quote(bash().path("log")));
    for (String base64 : List.of("b25l", "b25l", "dHdv")) {
      Item item = script(code, new HostSetup.Material("a b/$(c)", base64, false));
      if (!bash().holds(item.probe())) {
        bash().output(item.action());
      }
    }

    assertThat(folder.resolve("log")).hasContent("one node1\ntwo node1");
    assertThat(folder.resolve("records").toFile().list()).as("materials are gone").hasSize(1);
  }

  @Test
  void aScriptThatFailsIsNotRecorded() throws Exception {
    Item item = script("exit 3");

    assertThat(bash().run(item.action()))
        .isEqualTo(new Bash.Result(1, "the script it's mine ended with status 3\n"));
    assertThat(bash().holds(item.probe())).isFalse();
  }

  @Test
  void aRecordOfTheFirstVersionStillCounts() throws Exception {
    Files.createDirectory(folder.resolve("records"));
    Files.writeString(
        folder.resolve("records/pre-5668356b060cbf52-1"),
        "version 1\nb5bea41b6c623f7c09f1bf24dcae58ebab3c0cdd90ad966bc43a45b44867e12b\n");

    assertThat(bash().holds(script("true").probe())).isTrue();
  }

  @Test
  void aMaterialCannotLeaveItsFolder() throws Exception {
    Item item = script("true", new HostSetup.Material("../../../out", "b25l", false));

    assertThat(bash().run(item.action()).output()).contains("outside the script's folder");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void anotherClustersAuthorityStopsTheAction() throws Exception {
    Files.writeString(folder.resolve("ca.crt"), "theirs\n");
    String functions = Sh.resource("pki.sh");

    assertThat(bash().run(functions, "keep_authority ca.crt $'ours\\n'").output())
        .contains("another cluster");
    assertThat(
            bash()
                .holds(functions, "keep_authority ca.crt $'theirs\\n'", "keep_authority none ours"))
        .isTrue();
  }

  @Test
  void aFailedPullNamesTheImageAndTheCause() throws Exception {
    Bash.Result result =
        bash()
            .run(
                Sh.resource("images.sh"),
                "images=(good bad)",
                "pull() { [[ $1 == good ]] || { printf 'noise\\nnot found\\n' >&2; return 1; }; }",
                "pull_images pull");

    assertThat(result).isEqualTo(new Bash.Result(1, "could not pull bad: not found\n"));
  }

  @Test
  void theResetDeletesOnlyKubernetesRules() throws Exception {
    Files.writeString(
        folder.resolve("saved"),
        """
        *filter
        :INPUT DROP [0:0]
        :MINE - [0:0]
        -A INPUT -m comment --comment "not KUBE-FIREWALL" -j MINE
        COMMIT
        *nat
        :KUBE-SERVICES - [0:0]
        -A OUTPUT -m comment --comment "kubernetes service portals" -j KUBE-SERVICES
        -A POSTROUTING -s 172.17.0.0/16 -j MASQUERADE
        -A POSTROUTING -s 10.233.64.0/18 -m comment --comment slipway-bridge -j MASQUERADE
        -A KUBE-SERVICES -j RETURN
        COMMIT
        """);

    assertThat(bash().output(Sh.resource("reset.sh"), "deletions <saved"))
        .isEqualTo(
            """
        *nat
        -D OUTPUT -m comment --comment "kubernetes service portals" -j KUBE-SERVICES
        -D POSTROUTING -s 10.233.64.0/18 -m comment --comment slipway-bridge -j MASQUERADE
        -F KUBE-SERVICES
        -X KUBE-SERVICES
        COMMIT
        """);
  }

  private Item script(String code, HostSetup.Material... materials) {
    HostSetup.Script script =
        new HostSetup.Script(
            HostSetup.Stage.PRE_INSTALL, "it's mine", code, "", List.of(materials));
    Specs specs =
        Specs.small()
            .with(
                it ->
                    it.setup =
                        new HostSetup(false, "", List.of(), List.of(), List.of(), List.of(script)));
    return UserScripts.of(specs.spec(), specs.node(1), script.stage(), bash().path("records"))
        .getFirst();
  }
}
