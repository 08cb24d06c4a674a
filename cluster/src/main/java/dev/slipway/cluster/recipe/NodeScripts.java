package dev.slipway.cluster.recipe;

import dev.slipway.cluster.spec.Host;
import dev.slipway.core.download.Artifact;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Turns items into whole scripts: one at a time for SSH, or all joined as a boot script. */
public final class NodeScripts {
  /** Where downloads wait for their action. */
  public static final String STAGE = "/var/lib/slipway/stage";

  private static final String PREAMBLE = Sh.lines(Sh.library(), Sh.resource("runner.sh"));

  /** Where a node fetches a download, and what it must find there. */
  public record Source(String url, String sha256) {
    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
      return sha256;
    }
  }

  private NodeScripts() {}

  /** Prints the id of every item that holds, one to a line. */
  public static String probes(Recipe recipe, Host host) {
    StringJoiner script = new StringJoiner("\n").add(bound(host));
    for (Item item : recipe.items()) {
      script
          .add(function("probe", item.probe()))
          .add("strictly probe &>/dev/null")
          .add("(($? != 0)) || echo " + Sh.quote(item.id()));
    }
    return script.toString();
  }

  /** Makes one item hold. Its downloads must be staged. */
  public static String converge(Item item, Host host) {
    return Sh.lines(bound(host), converging(item, item.action()));
  }

  /** Has the node fetch a download by itself. */
  public static String stage(Artifact artifact, Source source) {
    return Sh.lines(PREAMBLE, staging(artifact, source));
  }

  /** Any other commands, with the recipe's functions and strictness. */
  public static String command(String commands) {
    return Sh.lines(Sh.library(), "set -euo pipefail", commands);
  }

  /**
   * The whole recipe as one script, which finds the node's name and address unless {@code
   * NODE_NAME} and {@code NODE_IP} are set. It is safe to run again.
   *
   * @param toward an address in the cluster; the node's own is the one that leads there
   */
  public static String boot(Recipe recipe, String toward, Function<Artifact, Source> sources) {
    StringJoiner script = new StringJoiner("\n", "", "\n");
    // In braces, bash reads it all first: nothing runs from half a script, or reads the rest as
    // input.
    script
        .add("#!/bin/bash")
        .add("# Makes this machine a node. It holds credentials: keep it private.")
        .add("{")
        .add("set +e # A probe that fails is no error.")
        .add(PREAMBLE)
        .add("((EUID == 0)) || fail 'Run this script as root.'")
        .add("NODE_NAME=${NODE_NAME:-${HOSTNAME,,}}")
        .add(
            "NODE_IP=${NODE_IP:-$(ip route get "
                + Sh.quote(toward)
                + " | sed -n 's/.* src \\([^ ]*\\).*/\\1/p')}")
        .add("[[ -n $NODE_IP ]] || fail 'This machine has no route to the cluster. Set NODE_IP.'")
        .add("export NODE_NAME NODE_IP NODE_IP6=${NODE_IP6:-}");
    for (Item item : recipe.items()) {
      String downloads =
          item.downloads().stream()
              .map(artifact -> staging(artifact, sources.apply(artifact)) + "\n")
              .collect(Collectors.joining());
      script.add(
          converging(
              item, "echo " + Sh.quote(item.description()) + "\n" + downloads + item.action()));
    }
    return script.add("echo \"$NODE_NAME has joined.\"").add("exit").add("} </dev/null").toString();
  }

  /** The functions that {@link #step} needs. */
  public static String preamble() {
    return PREAMBLE;
  }

  /**
   * Commands that make one item hold, for a boot script of another's making.
   *
   * @param first runs before the action, if there is need of it, and must stage its downloads
   */
  public static String step(Item item, String first) {
    return converging(item, Sh.lines(first, item.action()));
  }

  private static String bound(Host host) {
    return Sh.lines(
        PREAMBLE,
        "export NODE_NAME=%s NODE_IP=%s NODE_IP6=%s"
            .formatted(Sh.quote(host.name()), Sh.quote(host.address()), Sh.quote(host.address6())));
  }

  private static String converging(Item item, String action) {
    String script =
        Sh.lines(
            function("probe", item.probe()),
            function("action", action),
            "converge " + Sh.quote(item.id()));
    List<String> staged =
        item.downloads().stream().map(artifact -> STAGE + "/" + artifact.fileName()).toList();
    return staged.isEmpty() ? script : Sh.lines(script, "rm -f " + Sh.words(staged));
  }

  private static String staging(Artifact artifact, Source source) {
    return "stage " + Sh.words(List.of(artifact.fileName(), source.sha256(), source.url()));
  }

  private static String function(String name, String body) {
    return name + "() {\n" + body + "\n}";
  }
}
