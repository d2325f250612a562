package exerciser;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;

/** Fits typed values to a method's parameters. */
final class Arguments {
    static final Object NO_FIT = new Object();

    /** Each can be widened to those after it. */
    private static final List<Class<?>> NUMBERS = Arrays.<Class<?>>asList(
            Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class);

    /** How closely values must fit. Of overloads, one that fits in an earlier way is called. */
    enum Fit { EXACT, WIDENED, LOOSE, SPREAD }

    /** What was typed in brackets. It becomes an array or a list, whichever is asked for. */
    static final class Brackets extends ArrayList<Object> {
        private static final long serialVersionUID = 1;
    }

    private Arguments() {}

    /** Null if they do not fit. */
    static Object[] fit(List<Object> values, Executable target, Fit fit) {
        Type[] types = target.getGenericParameterTypes();
        List<Object> given = values;
        if (fit == Fit.SPREAD && target.isVarArgs() && values.size() >= types.length - 1) {
            Brackets rest = new Brackets();
            rest.addAll(values.subList(types.length - 1, values.size()));
            given = new ArrayList<>(values.subList(0, types.length - 1));
            given.add(rest);
        }
        if (given.size() != types.length) {
            return null;
        }
        Object[] fitted = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            fitted[index] = convert(given.get(index), types[index], fit);
        }
        return Arrays.stream(fitted).anyMatch(value -> value == NO_FIT) ? null : fitted;
    }

    static Object convert(Object value, Type type, Fit fit) {
        Class<?> kind = classOf(type);
        Class<?> boxed = MethodType.methodType(kind).wrap().returnType();
        if (value == null) {
            return kind.isPrimitive() ? NO_FIT : null;
        } else if (value instanceof Brackets) {
            return fill((Brackets) value, type, fit);
        } else if (fit == Fit.EXACT) {
            return kind == boxed || boxed != value.getClass() ? exactly(value, kind) : value;
        } else if (boxed.isInstance(value)) {
            return value;
        }
        Object number = value instanceof Character ? (Object) (int) (Character) value : value;
        int from = NUMBERS.indexOf(number.getClass());
        int to = NUMBERS.indexOf(boxed);
        // A literal has no way to say that it is a short, or need not say that it is a float.
        boolean narrows = fit != Fit.WIDENED && (from == 2 && to >= 0 || from == 5 && to == 4);
        return from >= 0 && (to >= from || narrows) ? asNumber((Number) number, to) : NO_FIT;
    }

    private static Object exactly(Object value, Class<?> kind) {
        return value.getClass() == kind && !NUMBERS.contains(kind) ? value : NO_FIT;
    }

    private static Object asNumber(Number number, int index) {
        Object[] each = {number.byteValue(), number.shortValue(), number.intValue(), number.longValue(),
            number.floatValue(), number.doubleValue()};
        return each[index];
    }

    private static Object fill(Brackets items, Type type, Fit fit) {
        Class<?> kind = classOf(type);
        Type itemType = kind.isArray() ? kind.getComponentType() : Object.class;
        if (type instanceof ParameterizedType) {
            itemType = ((ParameterizedType) type).getActualTypeArguments()[0];
        }
        List<Object> converted = new ArrayList<>();
        for (Object item : items) {
            converted.add(convert(item, itemType, fit));
        }
        if (converted.stream().anyMatch(item -> item == NO_FIT)) {
            return NO_FIT;
        } else if (kind.isArray()) {
            Object array = Array.newInstance(kind.getComponentType(), converted.size());
            for (int index = 0; index < converted.size(); index++) {
                Array.set(array, index, converted.get(index));
            }
            return array;
        }
        List<Collection<Object>> choices = Arrays.asList(converted, new LinkedList<>(converted), new HashSet<>(converted));
        return choices.stream().filter(kind::isInstance).map(Object.class::cast).findFirst().orElse(NO_FIT);
    }

    private static Class<?> classOf(Type type) {
        if (type instanceof ParameterizedType) {
            return classOf(((ParameterizedType) type).getRawType());
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        } else if (type instanceof java.lang.reflect.TypeVariable) {
            return classOf(((java.lang.reflect.TypeVariable<?>) type).getBounds()[0]);
        }
        return type instanceof Class ? (Class<?>) type : Object.class;
    }
}
