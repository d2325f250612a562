package exerciser;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Finds a class's methods, constructors and fields, be they private or inherited. */
final class Members {
    private Members() {}

    static List<Executable> methods(Class<?> kind, String name, boolean mustBeStatic) {
        List<Executable> found = new ArrayList<>();
        for (Class<?> each : withSupertypes(kind)) {
            for (Method method : each.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge() && open(method)) {
                    found.add(method);
                }
            }
        }
        if (found.isEmpty()) {
            throw new Refusal(kind.getSimpleName() + " has no method called " + name);
        }
        found.removeIf(method -> mustBeStatic && !Modifier.isStatic(method.getModifiers()));
        if (found.isEmpty()) {
            throw new Refusal(name + " is not static");
        }
        return found;
    }

    static List<Executable> constructors(Class<?> kind) {
        boolean hasNamesake = Arrays.stream(kind.getDeclaredMethods()).anyMatch(it -> it.getName().equals(kind.getSimpleName()));
        if (hasNamesake && Arrays.stream(kind.getDeclaredConstructors()).allMatch(it -> it.getParameterCount() == 0)) {
            throw new Refusal(kind.getSimpleName() + "(...) is no constructor, since it has a return type such as void");
        }
        return Arrays.stream(kind.getDeclaredConstructors()).filter(Members::open).collect(Collectors.toList());
    }

    /** `object` is null for a static field. */
    static Object field(Class<?> kind, String name, Object object) throws IllegalAccessException {
        for (Class<?> each : withSupertypes(kind)) {
            for (Field field : each.getDeclaredFields()) {
                boolean isThere = object != null || Modifier.isStatic(field.getModifiers());
                if (field.getName().equals(name) && isThere && open(field)) {
                    return field.get(object);
                }
            }
        }
        throw new Refusal(kind.getSimpleName() + " has no field called " + name);
    }

    /** Such as `area(int, int)`. */
    static String signature(Executable member) {
        String name = member instanceof Method ? member.getName() : member.getDeclaringClass().getSimpleName();
        return Arrays.stream(member.getParameterTypes()).map(Class::getSimpleName)
                .collect(Collectors.joining(", ", name + "(", ")"));
    }

    private static List<Class<?>> withSupertypes(Class<?> kind) {
        List<Class<?>> all = new ArrayList<>(Arrays.<Class<?>>asList(kind));
        for (int next = 0; next < all.size(); next++) {
            if (all.get(next).getSuperclass() != null) {
                all.add(all.get(next).getSuperclass());
            }
            all.addAll(Arrays.asList(all.get(next).getInterfaces()));
        }
        return all;
    }

    /** The library's own classes stay shut, and are reached through their public interfaces. */
    private static boolean open(AccessibleObject member) {
        try {
            member.setAccessible(true);
            return true;
        } catch (RuntimeException shut) {
            return false;
        }
    }
}
