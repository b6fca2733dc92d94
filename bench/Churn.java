// Allocates as many objects as its argument says, from stacks of many shapes.
public class Churn {
    static Object kept;

    static void left(int path) {
        if (path < 2) kept = new byte[path];
        else if (path % 2 == 0) left(path / 2);
        else right(path / 2);
    }

    static void right(int path) {
        left(path);
    }

    public static void main(String[] arguments) {
        for (int i = Integer.parseInt(arguments[0]); i > 0; i--) left(4096 + i % 4096);
    }
}
