package dev.slipway.localfleet.program;

import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.telemetry.Telemetry;
import dev.slipway.local.Launch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Launches of this program's background processes, with the Java and class path that run now. */
public final class Programs {
  public static final String HUB_CONTROLLERS = "hub-controllers";
  public static final String SIMULATOR = "simulator";

  private static final List<String> JVM_FLAGS =
      List.of(
          "-XX:+UseSerialGC",
          // The optimising compiler would take more CPU from the API servers than it gives back.
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-XX:+UseCompactObjectHeaders",
          "-Xms32m",
          "-XX:+ExitOnOutOfMemoryError",
          "--enable-native-access=ALL-UNNAMED");

  private static final List<String> SETTINGS =
      List.of(Telemetry.VARIABLE, "SLIPWAY_LOG_FORMAT", "SLIPWAY_LOG_LEVEL");

  private final Path logs;
  private final Map<String, String> environment;
  private final List<Path> classPath;
  private final String build;

  /**
   * Looks at the class path once.
   *
   * @param environment passed on, since the hub reaches real members by the user's proxies and CAs
   */
  public Programs(Path logs, Map<String, String> environment) throws IOException {
    var _ = Telemetry.address(environment);
    this.logs = logs;
    this.environment = environment;
    classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toAbsolutePath())
            .filter(Files::exists)
            .toList();
    build = stampOf(classPath);
  }

  public Launch hubControllers(Path kubeconfig, int gatewayPort, Path gatewayIdentity) {
    return launch(
        HUB_CONTROLLERS,
        HubControllers.class,
        List.of(
            "--kubeconfig=" + kubeconfig,
            "--port=" + gatewayPort,
            "--identity=" + gatewayIdentity));
  }

  /** One process for all members, given as their kubeconfigs by name. */
  public Launch simulator(SortedMap<String, Path> members) {
    return launch(
        SIMULATOR,
        Simulators.class,
        members.entrySet().stream().map(it -> "--" + it.getKey() + "=" + it.getValue()).toList());
  }

  public static String agentOf(String member) {
    return member + "-agent";
  }

  public Launch agent(String member, Path kubeconfig) {
    return launch(agentOf(member), PullAgent.class, List.of("--kubeconfig=" + kubeconfig));
  }

  /** Any class with a main method. */
  public Launch launch(String name, Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_FLAGS);
    // Read by nobody: it makes the command of a rebuilt program differ, so that `up` restarts it.
    command.add("-Dslipway.build=" + build);
    // Likewise for a change of these, which the process takes from its environment.
    SETTINGS.stream()
        .filter(environment::containsKey)
        .forEach(variable -> command.add("-D" + variable + "=" + environment.get(variable)));
    command.add("-cp");
    command.add(
        classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    command.add(main.getName());
    command.addAll(arguments);
    return new Launch(name, List.copyOf(command), environment, logs.resolve(name + ".log"));
  }

  static String stampOf(List<Path> classPath) throws IOException {
    StringJoiner stamp = new StringJoiner("\n");
    for (Path entry : classPath) {
      try (Stream<Path> tree = Files.walk(entry)) {
        for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
          stamp.add(file + " " + Files.size(file) + " " + Files.getLastModifiedTime(file));
        }
      }
    }
    return Sha256.of(stamp.toString()).substring(0, 12);
  }
}
