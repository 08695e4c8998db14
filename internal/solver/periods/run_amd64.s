#include "textflag.h"

// It keeps the heaps that are not won, so that only three instructions wait for each other in a turn.
// The top one is never won, and the arithmetic shift brings in more like it.

// func runBMI(losses []int32, wins, moves, saved uint64) (n int, last uint64)
TEXT ·runBMI(SB), NOSPLIT, $0-64
	MOVQ losses_base+0(FP), SI
	MOVQ losses_len+8(FP), R8
	MOVQ wins+24(FP), AX
	MOVQ moves+32(FP), R9
	MOVQ saved+40(FP), R10
	NOTQ AX
	NOTQ R9
	NOTQ R10
	DECQ R8
	MOVL (SI), DX
	XORL DI, DI

loop:
	TZCNTQ AX, CX
	SARQ   $1, AX
	SARXQ  CX, AX, AX
	ANDQ   R9, AX
	LEAL   1(DX)(CX*1), DX
	INCQ   DI
	MOVL   DX, (SI)(DI*4)
	CMPQ   AX, R10
	JEQ    done
	CMPQ   DI, R8
	JB     loop

done:
	NOTQ AX
	MOVQ DI, n+48(FP)
	MOVQ AX, last+56(FP)
	RET
