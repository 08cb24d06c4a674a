package dev.slipway.cli.manual;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Compiled classes, with who calls each method and who writes each field. */
final class Bytecode {
  record Method(ClassNode owner, MethodNode code) {
    String key() {
      return owner.name + "." + code.name + code.desc;
    }
  }

  /** An instruction. One that is in no method's list stands for a parameter. */
  record Site(Method method, AbstractInsnNode instruction) {
    @Override
    public String toString() {
      AbstractInsnNode at = instruction;
      while (at != null && !(at instanceof LineNumberNode)) {
        at = at.getPrevious();
      }
      return method.owner().name
          + "."
          + method.code().name
          + (at == null ? "" : ":" + ((LineNumberNode) at).line);
    }
  }

  private final Map<String, ClassNode> classes = new HashMap<>();
  private final Map<String, List<Site>> uses = new HashMap<>();
  private final Map<Method, Frame<SourceValue>[]> frames = new HashMap<>();

  Bytecode(List<byte[]> files) {
    for (byte[] file : files) {
      ClassNode type = new ClassNode();
      new ClassReader(file).accept(type, ClassReader.SKIP_FRAMES);
      classes.put(type.name, type);
    }
    for (ClassNode type : classes.values()) {
      for (MethodNode code : type.methods) {
        Method method = new Method(type, code);
        code.instructions.forEach(instruction -> index(new Site(method, instruction)));
      }
    }
  }

  private void index(Site site) {
    Optional<String> used =
        switch (site.instruction()) {
          case MethodInsnNode call -> method(call.owner, call.name, call.desc).map(Method::key);
          case InvokeDynamicInsnNode made when isLambda(made) -> {
            Handle body = (Handle) made.bsmArgs[1];
            yield method(body.getOwner(), body.getName(), body.getDesc()).map(Method::key);
          }
          case FieldInsnNode field
              when field.getOpcode() == Opcodes.PUTFIELD
                  || field.getOpcode() == Opcodes.PUTSTATIC ->
              Optional.of(field.owner + "." + field.name);
          default -> Optional.empty();
        };
    used.ifPresent(key -> uses.computeIfAbsent(key, _ -> new ArrayList<>()).add(site));
  }

  static boolean isLambda(InvokeDynamicInsnNode made) {
    return made.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
  }

  List<Method> methodsOf(String type) {
    ClassNode owner = classes.get(type);
    return owner.methods.stream().map(code -> new Method(owner, code)).toList();
  }

  /** The declaration that a call names, which may be inherited. Empty for a library's. */
  Optional<Method> method(String owner, String name, String descriptor) {
    ClassNode type = classes.get(owner);
    if (type == null) {
      return Optional.empty();
    }
    return type.methods.stream()
        .filter(code -> code.name.equals(name) && code.desc.equals(descriptor))
        .findFirst()
        .map(code -> new Method(type, code))
        .or(
            () ->
                parents(type)
                    .flatMap(parent -> method(parent, name, descriptor).stream())
                    .findFirst());
  }

  /** The method, those that it overrides, and those that override it. */
  List<Method> family(Method method) {
    String name = method.code().name;
    if (name.equals("<init>")
        || (method.code().access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) != 0) {
      return List.of(method);
    }
    return classes.values().stream()
        .filter(type -> descends(type, method.owner()) || descends(method.owner(), type))
        .flatMap(type -> method(type.name, name, method.code().desc).stream())
        .distinct()
        .toList();
  }

  private boolean descends(ClassNode type, ClassNode ancestor) {
    return type.equals(ancestor)
        || parents(type)
            .filter(classes::containsKey)
            .anyMatch(parent -> descends(classes.get(parent), ancestor));
  }

  private static Stream<String> parents(ClassNode type) {
    return Stream.concat(Stream.of(type.superName), type.interfaces.stream());
  }

  /** The calls of a method, and the lambdas and method references that have it as their body. */
  List<Site> usesOf(Method method) {
    return family(method).stream()
        .flatMap(one -> uses.getOrDefault(one.key(), List.of()).stream())
        .toList();
  }

  List<Site> writesOf(FieldInsnNode field) {
    return uses.getOrDefault(field.owner + "." + field.name, List.of());
  }

  /** Where an operand of the instruction may come from. The last operand has the depth 0. */
  List<Site> operand(Site site, int depth) {
    Method method = site.method();
    Frame<SourceValue> frame =
        frames
            .computeIfAbsent(method, Bytecode::analyse)[
            method.code().instructions.indexOf(site.instruction())];
    return frame.getStack(frame.getStackSize() - 1 - depth).insns.stream()
        .map(source -> new Site(method, source))
        .toList();
  }

  private static Frame<SourceValue>[] analyse(Method method) {
    try {
      return new Analyzer<>(new Origins()).analyze(method.owner().name, method.code());
    } catch (AnalyzerException e) {
      throw new IllegalStateException(method.key(), e);
    }
  }

  /** Looks through local variables. A parameter's origin is a load, numbered by its position. */
  private static final class Origins extends SourceInterpreter {
    private int parameters;

    Origins() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
      return new SourceValue(type.getSize(), new VarInsnNode(Opcodes.ALOAD, parameters++));
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }
  }
}
