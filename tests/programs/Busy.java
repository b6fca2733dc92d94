// Spends its time in spin(), its memory in hoard() and its waiting in rest().
public class Busy {
    static long[] kept;

    static long spin(int laps) {
        long sum = 0;
        for (long lap = 0; lap < laps; lap++) sum = (sum * 31 + lap) % 1000003; // hot
        return sum;
    }

    static long descend(int depth) {
        return depth == 0 ? spin(200000) : descend(depth - 1) + 1;
    }

    static void hoard() {
        for (int i = 0; i < 200; i++) kept = new long[100000];
    }

    static void rest() throws InterruptedException {
        Thread.sleep(100);
    }

    public static void main(String[] arguments) throws InterruptedException {
        long sum = 0;
        for (int round = 0; round < 500; round++) sum += descend(arguments.length * 100);
        hoard();
        rest();
        System.out.println(sum);
    }
}
