package dev.edk.internal.bundle;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** What a class file declares, and what each of its methods uses. A method's name ends in its descriptor. */
record ClassFile(List<String> parents, Set<String> fields, Map<String, Method> methods) {
    private static final int VERSION_AT = 6;

    /** A field or a method, with the class through which code names it. */
    record Member(String owner, String name) {}

    /** {@code reads} has static fields only. */
    record Method(boolean isStatic, Set<Member> calls, Set<Member> reads) {}

    /** The same class without line numbers, the names of variables and descriptions of columns, which change when its source is only moved or reworded. */
    static byte[] withoutLines(byte[] bytes) {
        ClassWriter writer = new ClassWriter(0);
        ClassReader reader = reader(bytes);
        reader.accept(new WithoutDescriptions(writer), ClassReader.SKIP_DEBUG);
        // The file's name stays, for messages.
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public void visitSource(@Nullable String source, @Nullable String debug) {
                        writer.visitSource(source, null);
                    }
                },
                ClassReader.SKIP_CODE);
        return ByteBuffer.wrap(writer.toByteArray())
                .putShort(VERSION_AT, ByteBuffer.wrap(bytes).getShort(VERSION_AT))
                .array();
    }

    /** ASM refuses a version that is newer than itself, although it copies what it does not know. */
    private static ClassReader reader(byte[] bytes) {
        return new ClassReader(ByteBuffer.wrap(bytes.clone())
                .putShort(VERSION_AT, (short) Opcodes.V17)
                .array());
    }

    static ClassFile of(byte[] bytes) {
        ClassReader reader = reader(bytes);
        ClassFile file = new ClassFile(new ArrayList<>(), new HashSet<>(), new HashMap<>());
        List.of(reader.getInterfaces()).forEach(name -> file.parents.add(dotted(name)));
        file.parents.add(dotted(reader.getSuperName()));
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public @Nullable FieldVisitor visitField(
                            int access,
                            String name,
                            String descriptor,
                            @Nullable String signature,
                            @Nullable Object value) {
                        file.fields.add(name);
                        return null;
                    }

                    @Override
                    public MethodVisitor visitMethod(
                            int access,
                            String name,
                            String descriptor,
                            @Nullable String signature,
                            String @Nullable [] thrown) {
                        Method method =
                                new Method((access & Opcodes.ACC_STATIC) != 0, new HashSet<>(), new HashSet<>());
                        file.methods.put(name + descriptor, method);
                        return new Uses(method);
                    }
                },
                ClassReader.SKIP_FRAMES);
        return file;
    }

    private static String dotted(String name) {
        return name.replace('/', '.');
    }

    private static final class Uses extends MethodVisitor {
        private final Method method;

        Uses(Method method) {
            super(Opcodes.ASM9);
            this.method = method;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            if (opcode == Opcodes.GETSTATIC) {
                method.reads().add(new Member(dotted(owner), name));
            }
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            method.calls().add(new Member(dotted(owner), name + descriptor));
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle target) {
                    method.calls().add(new Member(dotted(target.getOwner()), target.getName() + target.getDesc()));
                }
            }
        }
    }
}
