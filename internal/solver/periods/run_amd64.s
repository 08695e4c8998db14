#include "textflag.h"

// It keeps the heaps that are not won, so that only three instructions wait for each other in a turn.
// The top one is never won, and the arithmetic shift brings in more like it.

// func runNarrowBMI(losses []int32, low, high, movesLow, movesHigh uint64) (n int, lastLow, lastHigh uint64)
TEXT ·runNarrowBMI(SB), NOSPLIT, $0-80
	MOVQ losses_base+0(FP), SI
	MOVQ losses_len+8(FP), R8
	MOVQ low+24(FP), AX
	MOVQ movesLow+40(FP), R9
	NOTQ AX
	NOTQ R9
	MOVQ AX, R10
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
	MOVQ DI, n+56(FP)
	MOVQ AX, lastLow+64(FP)
	MOVQ $0, lastHigh+72(FP)
	RET

// func runWideBMI(losses []int32, low, high, movesLow, movesHigh uint64) (n int, lastLow, lastHigh uint64)
TEXT ·runWideBMI(SB), NOSPLIT, $0-80
	MOVQ losses_base+0(FP), SI
	MOVQ losses_len+8(FP), R8
	MOVQ low+24(FP), AX
	MOVQ high+32(FP), BX
	MOVQ movesLow+40(FP), R9
	MOVQ movesHigh+48(FP), R10
	MOVQ AX, R11
	MOVQ BX, R12
	DECQ R8
	MOVL (SI), DX
	XORL DI, DI

loop:
	// Adding one turns the lowest clear bit into the lowest set one.
	LEAQ   1(AX), CX
	TZCNTQ CX, CX
	JCS    skip
	LEAL   1(DX)(CX*1), DX
	SHRQ   $1, AX
	SHRXQ  CX, AX, AX
	MOVL   CX, R13
	NOTL   R13
	SHLXQ  R13, BX, R13
	SHRQ   $1, BX
	SHRXQ  CX, BX, BX
	ORQ    R9, AX
	ORQ    R13, AX
	ORQ    R10, BX
	INCQ   DI
	MOVL   DX, (SI)(DI*4)
	CMPQ   AX, R11
	JNE    more
	CMPQ   BX, R12
	JEQ    done

more:
	CMPQ DI, R8
	JB   loop

done:
	MOVQ DI, n+56(FP)
	MOVQ AX, lastLow+64(FP)
	MOVQ BX, lastHigh+72(FP)
	RET

skip:
	ADDL $64, DX
	MOVQ BX, AX
	XORL BX, BX
	JMP  loop
