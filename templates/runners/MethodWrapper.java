package rulebook.suite;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Edits a class file so that one method calls its namesake in {@link Agent}.
 *
 * <p>The method is renamed, and a new one takes its place. No existing code moves, so this needs no
 * bytecode library. The format is that of chapter 4 of the Java Virtual Machine Specification.
 */
final class MethodWrapper {
  /** The original method keeps its name after this prefix. */
  static final String ORIGINAL = "rulebook$";

  private static final int CONSTANT_COUNT_OFFSET = 8;

  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;
  /** The size of a constant after its tag, by that tag. */
  private static final int[] CONSTANT_SIZES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private static final int ALOAD_0 = 0x2a;
  private static final int INVOKESTATIC = 0xb8;
  private static final int IRETURN = 0xac;
  private static final int RETURN = 0xb1;

  private final ByteBuffer input;
  /** The text of each constant that is one. */
  private final String[] texts;

  private final ByteArrayOutputStream newConstants = new ByteArrayOutputStream();
  private final DataOutputStream constantWriter = new DataOutputStream(newConstants);
  private int constantCount;

  private MethodWrapper(byte[] classFile) {
    input = ByteBuffer.wrap(classFile.clone());
    skip(CONSTANT_COUNT_OFFSET);
    constantCount = readShort();
    texts = new String[constantCount];
  }

  /**
   * The method takes no argument or one object, and returns nothing or a boolean.
   *
   * @return the new class file, or null if the class has no such method
   */
  static byte[] wrap(byte[] classFile, String name, String type) {
    try {
      return new MethodWrapper(classFile).rewrite(name, type);
    } catch (IOException impossibleInMemory) {
      throw new AssertionError(impossibleInMemory);
    }
  }

  private byte[] rewrite(String name, String type) throws IOException {
    readConstants();
    int endOfConstants = input.position();
    skipInterfacesAndFields();

    int startOfMethods = input.position();
    int methodCount = readShort();
    byte[] wrapper = null;
    for (int i = 0; i < methodCount; i++) {
      int access = readShort();
      int nameOffset = input.position();
      String foundName = texts[readShort()];
      String foundType = texts[readShort()];
      skipAttributes();
      if (foundName.equals(name) && foundType.equals(type)) {
        input.putShort(nameOffset, (short) addText(ORIGINAL + name));
        wrapper = wrapperMethod(access, name, type);
      }
    }
    if (wrapper == null) {
      return null;
    }
    int endOfMethods = input.position();
    input.putShort(CONSTANT_COUNT_OFFSET, (short) constantCount);
    input.putShort(startOfMethods, (short) (methodCount + 1));

    byte[] bytes = input.array();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    output.write(bytes, 0, endOfConstants);
    newConstants.writeTo(output);
    output.write(bytes, endOfConstants, endOfMethods - endOfConstants);
    output.write(wrapper);
    output.write(bytes, endOfMethods, bytes.length - endOfMethods);
    return output.toByteArray();
  }

  /** A method that hands {@code this} and its argument to the agent, and returns the answer. */
  private byte[] wrapperMethod(int access, String name, String type) throws IOException {
    int objectCount = type.startsWith("()") ? 1 : 2;
    String objects = objectCount == 1 ? "Ljava/lang/Object;" : "Ljava/lang/Object;Ljava/lang/Object;";
    String hookType = "(" + objects + type.substring(type.indexOf(')'));
    int agent = addConstant(CLASS, addText(Agent.class.getName().replace('.', '/')));
    int signature = addConstant(NAME_AND_TYPE, addText(name), addText(hookType));
    int hook = addConstant(METHOD, agent, signature);

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream method = new DataOutputStream(bytes);
    int codeLength = objectCount + 4;
    method.writeShort(access);
    method.writeShort(addText(name));
    method.writeShort(addText(type));
    method.writeShort(1); // The code is its only attribute.
    method.writeShort(addText("Code"));
    method.writeInt(codeLength + 12); // The fields around the code take 12 bytes.
    method.writeShort(objectCount); // The depth of the stack.
    method.writeShort(objectCount); // The number of local variables.
    method.writeInt(codeLength);
    for (int i = 0; i < objectCount; i++) {
      method.writeByte(ALOAD_0 + i);
    }
    method.writeByte(INVOKESTATIC);
    method.writeShort(hook);
    method.writeByte(type.endsWith("V") ? RETURN : IRETURN);
    method.writeShort(0); // The code has no exception handlers.
    method.writeShort(0); // The code has no attributes.
    return bytes.toByteArray();
  }

  private int addText(String text) throws IOException {
    constantWriter.writeByte(UTF8);
    constantWriter.writeUTF(text);
    return constantCount++;
  }

  private int addConstant(int tag, int... references) throws IOException {
    constantWriter.writeByte(tag);
    for (int reference : references) {
      constantWriter.writeShort(reference);
    }
    return constantCount++;
  }

  private void readConstants() {
    for (int i = 1; i < texts.length; i++) {
      int tag = input.get();
      if (tag == UTF8) {
        byte[] text = new byte[readShort()];
        input.get(text);
        texts[i] = new String(text, StandardCharsets.UTF_8);
      }
      skip(CONSTANT_SIZES[tag]);
      if (tag == LONG || tag == DOUBLE) {
        i++; // Each of these takes two places.
      }
    }
  }

  private void skipInterfacesAndFields() {
    skip(6); // The class's access, name and superclass.
    skip(2 * readShort());
    for (int fields = readShort(); fields > 0; fields--) {
      skip(6); // The field's access, name and type.
      skipAttributes();
    }
  }

  private void skipAttributes() {
    for (int attributes = readShort(); attributes > 0; attributes--) {
      skip(2); // The attribute's name.
      skip(input.getInt());
    }
  }

  private int readShort() {
    return Short.toUnsignedInt(input.getShort());
  }

  private void skip(int count) {
    input.position(input.position() + count);
  }
}
